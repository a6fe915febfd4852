; flags: --passes 'indvars' --emit ir --remarks
declare void @use(i32)

define void @oneOrder(i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %belowA = icmp slt i32 %next, %a
  %belowB = icmp slt i32 %next, %b
  %more = select i1 %belowA, i1 %belowB, i1 false
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @twoOrders(i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %belowA = icmp slt i32 %next, %a
  %belowB = icmp ult i32 %next, %b
  %more = select i1 %belowA, i1 %belowB, i1 false
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
