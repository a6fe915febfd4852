; flags: --passes 'loop-simplify' --emit ir --remarks
define i32 @f(i1 %c, i32 %n) {
entry:
  br i1 %c, label %head, label %exit
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ], [ %next, %body ]
  %next = add i32 %i, 1
  %odd = trunc i32 %i to i1
  br i1 %odd, label %head, label %body
body:
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %exit
exit:
  %r = phi i32 [ 0, %entry ], [ %next, %body ]
  ret i32 %r
}
