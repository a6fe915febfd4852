; flags: --target x86-64 -O2
define i32 @times_ten_plus(i32 %x, i32 %y) {
  %product = mul i32 %x, 10
  %sum = add i32 %product, %y
  ret i32 %sum
}

define i32 @shifted_operand(i32 %x, i32 %y) {
  %scaled = shl i32 %y, 3
  %sum = add i32 %x, %scaled
  ret i32 %sum
}

define i32 @divide_by_seven(i32 %x) {
  %quotient = sdiv i32 %x, 7
  ret i32 %quotient
}

define i32 @rotate(i32 %x) {
  %high = shl i32 %x, 5
  %low = lshr i32 %x, 27
  %both = or i32 %high, %low
  ret i32 %both
}

define i32 @field(i32 %x) {
  %shifted = lshr i32 %x, 4
  %field = and i32 %shifted, 63
  ret i32 %field
}

define i128 @two_words(i128 %x, i128 %y) {
  %sum = add i128 %x, %y
  ret i128 %sum
}

define double @floats(double %x, double %y) {
  %product = fmul double %x, %y
  %root = call double @llvm.sqrt.f64(double %product)
  ret double %root
}

define <4 x i32> @vectors(<4 x i32> %x, <4 x i32> %y) {
  %sum = add <4 x i32> %x, %y
  %scaled = shl <4 x i32> %sum, splat (i32 2)
  ret <4 x i32> %scaled
}
