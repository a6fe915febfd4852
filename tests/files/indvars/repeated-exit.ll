; flags: --passes indvars --emit ir --remarks
; Both entries of the phi for one block must get the same final value.
define i32 @count(i32 %limit, i32 %choice) {
entry:
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %index, 1
  %again = icmp ne i32 %next, %limit
  br i1 %again, label %loop, label %after
after:
  switch i32 %choice, label %exit [ i32 1, label %exit ]
exit:
  %last = phi i32 [ %index, %after ], [ %index, %after ]
  ret i32 %last
}
