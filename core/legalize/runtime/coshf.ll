; cosh x in single precision.
define float @__passlens_coshf(float %x) nounwind {
entry:
  %half = call float @__passlens_half_expf(float %x)
  %inverse = call float @llvm.nvvm.rcp.approx.ftz.f(float %half)
  %result = call float @llvm.fma.f32(float %inverse, float 0.25, float %half)
  ret float %result
}

declare float @__passlens_half_expf(float)
