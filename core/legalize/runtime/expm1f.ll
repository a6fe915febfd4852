; e^x - 1 in single precision. Half of it is computed, since 2^k alone may overflow.
define float @__passlens_expm1f(float %x) nounwind {
entry:
  %large = fcmp ogt float %x, 89.0
  %small = fcmp olt float %x, -20.0
  %lowered = select i1 %large, float 89.0, float %x
  %bounded = select i1 %small, float -20.0, float %lowered
  %pair = call { float, float } @__passlens_exp_reducedf(float %bounded)
  %p = extractvalue { float, float } %pair, 0
  %k = extractvalue { float, float } %pair, 1
  %k.bits = bitcast float %k to i32
  %k.field = shl i32 %k.bits, 23
  %scale.bits = add i32 %k.field, u0x3F000000
  %scale = bitcast i32 %scale.bits to float
  %less = fsub float %scale, 0.5
  %half = call float @llvm.fma.f32(float %scale, float %p, float %less)
  %whole = fadd float %half, %half
  %size = call float @llvm.fabs.f32(float %x)
  %tiny = fcmp olt float %size, 0x3E60000000000000
  %result = select i1 %tiny, float %x, float %whole
  ret float %result
}

declare { float, float } @__passlens_exp_reducedf(float)
