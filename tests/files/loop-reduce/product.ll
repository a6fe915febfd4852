; flags: --passes 'loop-reduce' --emit ir --remarks
declare void @use(i32)

define void @f(i32 %n, i32 %stride) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %offset = mul i32 %i, %stride
  call void @use(i32 %offset)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
