; flags: --passes inline,globaldce --emit ir
define internal void @fill(ptr noalias %to, ptr %from, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i8, ptr %from
  %p = getelementptr i8, ptr %to, i64 %i
  store i8 %v, ptr %p
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define internal void @once(ptr %to, ptr %from, i64 %n) {
  call void @fill(ptr %to, ptr %from, i64 %n)
  ret void
}

; Each copy has scopes of its own, since the second writes what the first reads.
define void @twice(ptr %a, ptr %b, i64 %n) {
  call void @once(ptr %a, ptr %b, i64 %n)
  call void @once(ptr %b, ptr %a, i64 %n)
  ret void
}
