; acos x in single precision.
define float @__passlens_acosf(float %x) nounwind {
entry:
  %part = call float @__passlens_asin_reducedf(float %x)
  %signed = call float @llvm.copysign.f32(float %part, float %x)
  %near = fsub float 0x3FF921FB60000000, %signed
  %negative = fcmp olt float %x, 0.0
  %base = select i1 %negative, float 0x400921FB60000000, float 0.0
  %far = call float @llvm.fma.f32(float %signed, float 2.0, float %base)
  %size = call float @llvm.fabs.f32(float %x)
  %wide = fcmp ogt float %size, 0x3FE3333340000000
  %result = select i1 %wide, float %far, float %near
  ret float %result
}

declare float @__passlens_asin_reducedf(float)
