; e^|x| / 2, which is finite a little further than e^|x|.
define float @__passlens_half_expf(float %x) nounwind {
entry:
  %size = call float @llvm.fabs.f32(float %x)
  %far = fcmp ogt float %size, 90.0
  %bounded = select i1 %far, float 90.0, float %size
  %pair = call { float, float } @__passlens_exp_reducedf(float %bounded)
  %p = extractvalue { float, float } %pair, 0
  %k = extractvalue { float, float } %pair, 1
  %k.bits = bitcast float %k to i32
  %k.field = shl i32 %k.bits, 23
  %scale.bits = add i32 %k.field, u0x3D800000
  %scale = bitcast i32 %scale.bits to float
  %partial = call float @llvm.fma.f32(float %p, float %scale, float %scale)
  %result = fmul float %partial, 8.0
  ret float %result
}

declare { float, float } @__passlens_exp_reducedf(float)
