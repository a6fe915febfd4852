; flags: --passes 'loop-idiom' --emit ir --remarks
define i32 @lowestBit(i32 %start) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %start, %entry ], [ %cleared, %loop ]
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %less = add i32 %x, -1
  %cleared = and i32 %x, %less
  %next = add i32 %count, 1
  %more = icmp ne i32 %cleared, 0
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}

define i32 @otherBits(i32 %start) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %start, %entry ], [ %cleared, %loop ]
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %less = add i32 %x, -2
  %cleared = and i32 %x, %less
  %next = add i32 %count, 1
  %more = icmp ne i32 %cleared, 0
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}
