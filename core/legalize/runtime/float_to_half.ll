; The bits of the `half` nearest to the `float` with these bits.
define i32 @__passlens_float_to_half(i32 %bits) nounwind {
entry:
  %high = lshr i32 %bits, 16
  %sign = and i32 %high, u0x8000
  %magnitude = and i32 %bits, u0x7FFFFFFF
  %tiny = icmp ult i32 %magnitude, u0x38800000
  br i1 %tiny, label %subnormal, label %normal
; In a sum with one half, the last place is that of a subnormal `half`.
subnormal:
  %value = bitcast i32 %magnitude to float
  %sum = fadd float %value, 0.5
  %sum.bits = bitcast float %sum to i32
  %count = and i32 %sum.bits, u0x7FF
  %small = or i32 %count, %sign
  ret i32 %small
normal:
  %kept = lshr i32 %magnitude, 13
  %odd = and i32 %kept, 1
  %rebiased = sub i32 %magnitude, u0x37FFF001
  %nudged = add i32 %rebiased, %odd
  %rounded = lshr i32 %nudged, 13
  %capped = call i32 @llvm.umin.i32(i32 %rounded, i32 u0x7C00)
  %nan = icmp ugt i32 %magnitude, u0x7F800000
  %unsigned = select i1 %nan, i32 u0x7E00, i32 %capped
  %large = or i32 %unsigned, %sign
  ret i32 %large
}
