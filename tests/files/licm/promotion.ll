; flags: --passes 'licm' --emit ir --remarks
define void @apart(ptr noalias %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %step = load i32, ptr %q
  %old = load i32, ptr %p
  %new = add i32 %old, %step
  store i32 %new, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @overlapping(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %step = load i32, ptr %q
  %old = load i32, ptr %p
  %new = add i32 %old, %step
  store i32 %new, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
