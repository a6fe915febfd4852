; flags: --passes 'instcombine' --emit ir --remarks
; Each idiom has a near twin that must stay.
define i32 @rotate(i32 %x) {
  %up = shl i32 %x, 5
  %down = lshr i32 %x, 27
  %r = or i32 %up, %down
  ret i32 %r
}

define i32 @no_rotate(i32 %x) {
  %up = shl i32 %x, 5
  %down = lshr i32 %x, 26
  %r = or i32 %up, %down
  ret i32 %r
}

define i32 @clamp(i32 %x) {
  %c = icmp sle i32 %x, 9
  %r = select i1 %c, i32 %x, i32 9
  ret i32 %r
}

define i32 @no_clamp(i32 %x) {
  %c = icmp sle i32 %x, 9
  %r = select i1 %c, i32 %x, i32 11
  ret i32 %r
}

define i1 @digit(i8 %c) {
  %low = icmp sge i8 %c, 48
  %high = icmp sle i8 %c, 57
  %r = select i1 %low, i1 %high, i1 false
  ret i1 %r
}
