; out[i] = i * *scale, for each i below n
define void @ramp(ptr %out, ptr %scale, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %factor = load i64, ptr %scale
  %value = mul i64 %i, %factor
  %at = getelementptr inbounds i64, ptr %out, i64 %i
  store i64 %value, ptr %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}
