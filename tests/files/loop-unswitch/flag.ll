; flags: --passes 'loop-unswitch' --emit ir --remarks
declare void @use(i32)

define void @f(i1 noundef %flag, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %flag, label %then, label %latch
then:
  call void @use(i32 %i)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
