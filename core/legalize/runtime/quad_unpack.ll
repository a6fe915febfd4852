; The significand of a finite `fp128`, with its leading one at bit 112, and the power of two that scales it. The power
; of a zero is far below any other.
define i128 @__passlens_quad_unpack(i128 %bits, ptr %power.at) nounwind {
  %upper.wide = lshr i128 %bits, 112
  %upper = trunc i128 %upper.wide to i32
  %field = and i32 %upper, u0x7FFF
  %fraction = and i128 %bits, u0xFFFFFFFFFFFFFFFFFFFFFFFFFFFF
  %subnormal = icmp eq i32 %field, 0
  %whole = or i128 %fraction, u0x10000000000000000000000000000
  %doubled = shl i128 %fraction, 1
  %raw = select i1 %subnormal, i128 %doubled, i128 %whole
  %zeros = call i128 @llvm.ctlz.i128(i128 %raw, i1 false)
  %shift = sub i128 %zeros, 15
  %significand = shl i128 %raw, %shift
  %moved = trunc i128 %shift to i32
  %unbiased = sub i32 %field, 16495
  %scaled = sub i32 %unbiased, %moved
  %zero = icmp eq i128 %raw, 0
  %power = select i1 %zero, i32 -100000, i32 %scaled
  store i32 %power, ptr %power.at
  ret i128 %significand
}
