; flags: --target x86-64 -O2 --disable loop-vectorize
define i32 @sum(ptr %values, i32 %count) {
entry:
  br label %test
test:
  %index = phi i32 [ 0, %entry ], [ %next, %body ]
  %total = phi i32 [ 0, %entry ], [ %larger, %body ]
  %more = icmp slt i32 %index, %count
  br i1 %more, label %body, label %done
body:
  %address = getelementptr inbounds i32, ptr %values, i32 %index
  %value = load i32, ptr %address
  %larger = add nsw i32 %total, %value
  %next = add nsw i32 %index, 1
  br label %test
done:
  ret i32 %total
}
