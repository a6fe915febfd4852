; e^x in single precision. The scaling takes two steps, of which only the last can round.
define float @__passlens_expf(float %x) nounwind {
entry:
  %size = call float @llvm.fabs.f32(float %x)
  %far = fcmp ogt float %size, 110.0
  %limit = call float @llvm.copysign.f32(float 110.0, float %x)
  %bounded = select i1 %far, float %limit, float %x
  %pair = call { float, float } @__passlens_exp_reducedf(float %bounded)
  %p = extractvalue { float, float } %pair, 0
  %k = extractvalue { float, float } %pair, 1
  %k.bits = bitcast float %k to i32
  %k.field = shl i32 %k.bits, 23
  %negative = fcmp olt float %x, 0.0
  %half.bits = select i1 %negative, i32 u0x1F800000, i32 u0x5F800000
  %bias = select i1 %negative, i32 u0x5F800000, i32 u0x1F800000
  %other.bits = add i32 %k.field, %bias
  %half = bitcast i32 %half.bits to float
  %other = bitcast i32 %other.bits to float
  %partial = call float @llvm.fma.f32(float %p, float %other, float %other)
  %result = fmul float %partial, %half
  ret float %result
}

declare { float, float } @__passlens_exp_reducedf(float)
