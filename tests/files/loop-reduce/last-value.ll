; flags: --passes 'loop-reduce' --emit ir --remarks
declare void @use(i32)

define void @byOne() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %i, 62
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @byFour() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 4
  %more = icmp slt i32 %i, 62
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
