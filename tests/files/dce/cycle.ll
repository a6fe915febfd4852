; flags: --passes 'dce' --emit ir --remarks
; A phi and its step keep only each other alive.
define void @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %dead = phi i32 [ 1, %entry ], [ %twice, %loop ]
  %twice = shl i32 %dead, 1
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
