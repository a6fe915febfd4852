; From one binary format to another, each given by the sizes of its fraction and its exponent.
define i128 @__passlens_convert(i128 %bits, i32 %from.fraction, i32 %from.exponent, i32 %to.fraction, i32 %to.exponent) nounwind {
entry:
  %place = zext i32 %from.fraction to i128
  %upper.wide = lshr i128 %bits, %place
  %upper = trunc i128 %upper.wide to i32
  %negative = lshr i32 %upper, %from.exponent
  %limit = shl i32 1, %from.exponent
  %mask = sub i32 %limit, 1
  %field = and i32 %upper, %mask
  %one = shl i128 1, %place
  %below = sub i128 %one, 1
  %fraction = and i128 %bits, %below
  %subnormal = icmp eq i32 %field, 0
  %whole = or i128 %fraction, %one
  %significand = select i1 %subnormal, i128 %fraction, i128 %whole
  %biased = select i1 %subnormal, i32 1, i32 %field
  %bias = lshr i32 %mask, 1
  %power = sub i32 %biased, %bias
  %scaled = sub i32 %power, %from.fraction
  %special = icmp eq i32 %field, %mask
  %exponent = select i1 %special, i32 65536, i32 %scaled
  %packed = call i128 @__passlens_pack(i128 %significand, i32 %exponent, i32 %negative, i32 %to.fraction, i32 %to.exponent)
  %payload = icmp ne i128 %fraction, 0
  %nan = and i1 %special, %payload
  %nan.wide = zext i1 %nan to i128
  %quiet.bit = sub i32 %to.fraction, 1
  %quiet.place = zext i32 %quiet.bit to i128
  %quiet = shl i128 %nan.wide, %quiet.place
  %result = or i128 %packed, %quiet
  ret i128 %result
}

declare i128 @__passlens_pack(i128, i32, i32, i32, i32)
