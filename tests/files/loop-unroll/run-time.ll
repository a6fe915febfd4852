; flags: --passes 'loop-unroll<runtime=8>' --emit ir --remarks
define i32 @quick(i32 %x, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %mixed = phi i32 [ %x, %entry ], [ %new, %loop ]
  %next = add i32 %i, 1
  %new = xor i32 %mixed, %next
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %new
}

define i32 @slow(i32 %x, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %mixed = phi i32 [ %x, %entry ], [ %new, %loop ]
  %next = add i32 %i, 1
  %new = udiv i32 %mixed, %next
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %new
}
