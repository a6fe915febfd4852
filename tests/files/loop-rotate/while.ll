; flags: --passes 'loop-rotate' --emit ir --remarks
declare void @use(i32)

define void @f(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  call void @use(i32 %i)
  %next = add i32 %i, 1
  br label %head
exit:
  ret void
}
