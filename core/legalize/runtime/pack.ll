; The bits of the float nearest to significand * 2^exponent, ties to even, in a format with fields of these sizes.
define i128 @__passlens_pack(i128 %significand, i32 %exponent, i32 %negative, i32 %fraction.bits, i32 %exponent.bits) nounwind {
entry:
  %special = shl i32 1, %exponent.bits
  %sign.field = mul i32 %negative, %special
  %zeros = call i128 @llvm.ctlz.i128(i128 %significand, i1 false)
  %lead = trunc i128 %zeros to i32
  %bias.above = lshr i32 %special, 1
  %top = sub i32 %exponent, %lead
  %top.biased = add i32 %top, %bias.above
  %biased = add i32 %top.biased, 126
  %field = call i32 @llvm.smax.i32(i32 %biased, i32 1)
  %lost = sub i32 %field, %biased
  %spare = sub i32 127, %fraction.bits
  %drop = add i32 %spare, %lost
  %zero = icmp eq i32 %lead, 128
  %tiny = icmp sgt i32 %drop, 128
  %vanishes = or i1 %zero, %tiny
  br i1 %vanishes, label %finish, label %check
check:
  %infinity = sub i32 %special, 1
  %huge = icmp sge i32 %biased, %infinity
  br i1 %huge, label %finish, label %round
; The leading one adds 1 to the exponent's field, and so does a carry out of the fraction.
round:
  %aligned = shl i128 %significand, %zeros
  %drop.wide = zext i32 %drop to i128
  %drop.less = sub i128 %drop.wide, 1
  %halved = lshr i128 %aligned, 1
  %kept = lshr i128 %halved, %drop.less
  %keep = sub i128 128, %drop.wide
  %rest = shl i128 %aligned, %keep
  %odd = and i128 %kept, 1
  %tilted = or i128 %rest, %odd
  %up = icmp ugt i128 %tilted, u0x80000000000000000000000000000000
  %increment = zext i1 %up to i128
  %rounded = add i128 %kept, %increment
  %field.less = sub i32 %field, 1
  br label %finish
finish:
  %upper = phi i32 [ 0, %entry ], [ %infinity, %check ], [ %field.less, %round ]
  %lower = phi i128 [ 0, %entry ], [ 0, %check ], [ %rounded, %round ]
  %signed = or i32 %upper, %sign.field
  %signed.wide = zext i32 %signed to i128
  %place = zext i32 %fraction.bits to i128
  %placed = shl i128 %signed.wide, %place
  %result = add i128 %placed, %lower
  ret i128 %result
}
