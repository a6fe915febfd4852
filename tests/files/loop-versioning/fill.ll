; flags: --passes 'loop-versioning,instcombine' --emit ir --remarks
define void @f(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %q
  %cell = getelementptr i32, ptr %p, i64 %i
  store i32 %v, ptr %cell
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
