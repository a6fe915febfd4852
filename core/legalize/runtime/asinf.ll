; asin x in single precision.
define float @__passlens_asinf(float %x) nounwind {
entry:
  %part = call float @__passlens_asin_reducedf(float %x)
  %size = call float @llvm.fabs.f32(float %x)
  %wide = fcmp ogt float %size, 0x3FE3333340000000
  %coarse = call float @llvm.fma.f32(float %part, float -2.0, float 0x3FF921FB60000000)
  %unfolded = fadd float %coarse, 0xBE6777A5C0000000
  %angle = select i1 %wide, float %unfolded, float %part
  %result = call float @llvm.copysign.f32(float %angle, float %x)
  ret float %result
}

declare float @__passlens_asin_reducedf(float)
