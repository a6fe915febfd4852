; flags: --passes bdce --emit ir --remarks
define i8 @low_byte(i32 %x, i16 %y) {
  %masked = and i32 %x, 4095
  %wide = sext i16 %y to i32
  %sum = add nuw i32 %masked, %wide
  %byte = trunc i32 %sum to i8
  ret i8 %byte
}

define i16 @low_half(i32 %x) {
  %masked = and i32 %x, 4095
  %half = trunc i32 %masked to i16
  ret i16 %half
}
