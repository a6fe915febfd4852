; flags: --passes instsimplify --emit ir --remarks
define i32 @f(i32 %x, i32 %y) {
  %sum = add i32 %y, %x
  %back = sub i32 %sum, %y
  %low = and i32 %back, 15
  %same = and i32 %low, 255
  %needs_a_shift = mul i32 %same, 8
  ret i32 %needs_a_shift
}
