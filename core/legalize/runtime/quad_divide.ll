; a / b on the bits of `fp128`s. The class masks are 3 for NaN, 516 for infinity and 96 for zero.
define i128 @__passlens_quad_divide(i128 %a, i128 %b) nounwind {
entry:
  %slot = alloca i32
  %a.value = bitcast i128 %a to fp128
  %b.value = bitcast i128 %b to fp128
  %a.large = call i1 @llvm.is.fpclass.f128(fp128 %a.value, i32 519)
  %b.zero = call i1 @llvm.is.fpclass.f128(fp128 %b.value, i32 99)
  %a.zero = call i1 @llvm.is.fpclass.f128(fp128 %a.value, i32 99)
  %b.large = call i1 @llvm.is.fpclass.f128(fp128 %b.value, i32 519)
  %signs = xor i128 %a, %b
  %overflows = or i1 %a.large, %b.zero
  %vanishes = or i1 %a.zero, %b.large
  %unusual = or i1 %overflows, %vanishes
  br i1 %unusual, label %special, label %finite
special:
  %large = select i1 %vanishes, i128 u0x7FFF8000000000000000000000000000, i128 u0x7FFF0000000000000000000000000000
  %size = select i1 %overflows, i128 %large, i128 0
  %sign = and i128 %signs, u0x80000000000000000000000000000000
  %outcome = or i128 %sign, %size
  ret i128 %outcome
finite:
  %a.significand = call i128 @__passlens_quad_unpack(i128 %a, ptr %slot)
  %a.power = load i32, ptr %slot
  %b.significand = call i128 @__passlens_quad_unpack(i128 %b, ptr %slot)
  %b.power = load i32, ptr %slot
  %a.wide = zext i128 %a.significand to i256
  %b.wide = zext i128 %b.significand to i256
  %dividend = shl i256 %a.wide, 120
  %quotient = udiv i256 %dividend, %b.wide
  %product = mul i256 %quotient, %b.wide
  %inexact = icmp ne i256 %product, %dividend
  %sticky = zext i1 %inexact to i128
  %narrow = trunc i256 %quotient to i128
  %significand = or i128 %narrow, %sticky
  %power = sub i32 %a.power, %b.power
  %exponent = sub i32 %power, 120
  %negative = icmp slt i128 %signs, 0
  %sign.bit = zext i1 %negative to i32
  %result = call i128 @__passlens_pack(i128 %significand, i32 %exponent, i32 %sign.bit, i32 112, i32 15)
  ret i128 %result
}

declare i128 @__passlens_pack(i128, i32, i32, i32, i32)
declare i128 @__passlens_quad_unpack(i128, ptr)
