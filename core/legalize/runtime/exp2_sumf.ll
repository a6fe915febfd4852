; 2^(high + low), as 2^r * 2^k. The scaling takes two steps, of which only the last can round.
; Adding 1.5 * 2^23 rounds to a whole number, and leaves that in the last bits.
define float @__passlens_exp2_sumf(float %high, float %low) nounwind {
entry:
  %size = call float @llvm.fabs.f32(float %high)
  %far = fcmp ogt float %size, 200.0
  %limit = call float @llvm.copysign.f32(float 200.0, float %high)
  %bounded = select i1 %far, float %limit, float %high
  %rest = select i1 %far, float 0.0, float %low
  %shifted = fadd float %bounded, 12582912.0
  %k = fsub float %shifted, 12582912.0
  %fraction = fsub float %bounded, %k
  %r = fadd float %fraction, %rest
  %p.4 = call float @llvm.fma.f32(float 0x3F2417E780000000, float %r, float 0x3F55F0ABE0000000)
  %p.3 = call float @llvm.fma.f32(float %p.4, float %r, float 0x3F83B2DD00000000)
  %p.2 = call float @llvm.fma.f32(float %p.3, float %r, float 0x3FAC6AF780000000)
  %p.1 = call float @llvm.fma.f32(float %p.2, float %r, float 0x3FCEBFBDC0000000)
  %p = call float @llvm.fma.f32(float %p.1, float %r, float 0x3FE62E4300000000)
  %power = call float @llvm.fma.f32(float %p, float %r, float 1.0)
  %k.bits = bitcast float %shifted to i32
  %k.field = shl i32 %k.bits, 23
  %halved = lshr i32 %k.bits, 1
  %half.field = shl i32 %halved, 23
  %other.field = sub i32 %k.field, %half.field
  %power.bits = bitcast float %power to i32
  %partial.bits = add i32 %power.bits, %half.field
  %scale.bits = add i32 %other.field, u0x3F800000
  %partial = bitcast i32 %partial.bits to float
  %scale = bitcast i32 %scale.bits to float
  %scaled = fmul float %partial, %scale
  %nan = fcmp uno float %high, 0.0
  %result = select i1 %nan, float %high, float %scaled
  ret float %result
}
