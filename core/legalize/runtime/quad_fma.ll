; a * b + c on the bits of `fp128`s, rounded once. The class masks are 3 for NaN, 516 for infinity and 96 for zero.
define i128 @__passlens_quad_fma(i128 %a, i128 %b, i128 %c) nounwind {
entry:
  %slot = alloca i32
  %a.value = bitcast i128 %a to fp128
  %b.value = bitcast i128 %b to fp128
  %c.value = bitcast i128 %c to fp128
  %a.special = call i1 @llvm.is.fpclass.f128(fp128 %a.value, i32 519)
  %b.special = call i1 @llvm.is.fpclass.f128(fp128 %b.value, i32 519)
  %c.special = call i1 @llvm.is.fpclass.f128(fp128 %c.value, i32 519)
  %signs = xor i128 %a, %b
  %p.negative = icmp slt i128 %signs, 0
  %c.negative = icmp slt i128 %c, 0
  %opposed = xor i1 %p.negative, %c.negative
  %p.special = or i1 %a.special, %b.special
  br i1 %p.special, label %special, label %addend
special:
  %a.bad = call i1 @llvm.is.fpclass.f128(fp128 %a.value, i32 99)
  %b.bad = call i1 @llvm.is.fpclass.f128(fp128 %b.value, i32 99)
  %c.nan = call i1 @llvm.is.fpclass.f128(fp128 %c.value, i32 3)
  %cancels = and i1 %c.special, %opposed
  %p.bad = or i1 %a.bad, %b.bad
  %c.bad = or i1 %c.nan, %cancels
  %invalid = or i1 %p.bad, %c.bad
  %sign = and i128 %signs, u0x80000000000000000000000000000000
  %infinity = or i128 %sign, u0x7FFF0000000000000000000000000000
  %outcome = select i1 %invalid, i128 u0x7FFF8000000000000000000000000000, i128 %infinity
  ret i128 %outcome
addend:
  br i1 %c.special, label %unchanged, label %finite
unchanged:
  ret i128 %c
; Both terms start near bit 251. The lesser moves right, and its last bit says whether any fell off.
finite:
  %a.significand = call i128 @__passlens_quad_unpack(i128 %a, ptr %slot)
  %a.power = load i32, ptr %slot
  %b.significand = call i128 @__passlens_quad_unpack(i128 %b, ptr %slot)
  %b.power = load i32, ptr %slot
  %c.significand = call i128 @__passlens_quad_unpack(i128 %c, ptr %slot)
  %c.power = load i32, ptr %slot
  %a.wide = zext i128 %a.significand to i256
  %b.wide = zext i128 %b.significand to i256
  %c.wide = zext i128 %c.significand to i256
  %product = mul i256 %a.wide, %b.wide
  %p.term = shl i256 %product, 26
  %c.term = shl i256 %c.wide, 139
  %powers = add i32 %a.power, %b.power
  %p.scale = sub i32 %powers, 26
  %c.scale = sub i32 %c.power, 139
  %p.leads = icmp sgt i32 %p.scale, %c.scale
  %greater = select i1 %p.leads, i256 %p.term, i256 %c.term
  %lesser = select i1 %p.leads, i256 %c.term, i256 %p.term
  %scale = select i1 %p.leads, i32 %p.scale, i32 %c.scale
  %leader.negative = select i1 %p.leads, i1 %p.negative, i1 %c.negative
  %gap.signed = sub i32 %p.scale, %c.scale
  %gap = call i32 @llvm.abs.i32(i32 %gap.signed, i1 false)
  %gap.capped = call i32 @llvm.umin.i32(i32 %gap, i32 255)
  %distance = zext i32 %gap.capped to i256
  %moved = lshr i256 %lesser, %distance
  %restored = shl i256 %moved, %distance
  %inexact = icmp ne i256 %restored, %lesser
  %sticky = zext i1 %inexact to i256
  %term = or i256 %moved, %sticky
  %term.negated = sub i256 0, %term
  %term.signed = select i1 %opposed, i256 %term.negated, i256 %term
  %sum = add i256 %greater, %term.signed
  %flips = icmp slt i256 %sum, 0
  %magnitude = call i256 @llvm.abs.i256(i256 %sum, i1 false)
  %sum.negative = xor i1 %leader.negative, %flips
  %zero = icmp eq i256 %sum, 0
  %both.negative = and i1 %p.negative, %c.negative
  %negative = select i1 %zero, i1 %both.negative, i1 %sum.negative
  %nonzero = or i256 %magnitude, 1
  %zeros = call i256 @llvm.ctlz.i256(i256 %nonzero, i1 true)
  %aligned = shl i256 %magnitude, %zeros
  %high.wide = lshr i256 %aligned, 128
  %high = trunc i256 %high.wide to i128
  %low = trunc i256 %aligned to i128
  %dropped = icmp ne i128 %low, 0
  %last = zext i1 %dropped to i128
  %significand = or i128 %high, %last
  %lead = trunc i256 %zeros to i32
  %lowered = sub i32 %scale, %lead
  %exponent = add i32 %lowered, 128
  %sign.bit = zext i1 %negative to i32
  %result = call i128 @__passlens_pack(i128 %significand, i32 %exponent, i32 %sign.bit, i32 112, i32 15)
  ret i128 %result
}

declare i128 @__passlens_pack(i128, i32, i32, i32, i32)
declare i128 @__passlens_quad_unpack(i128, ptr)
