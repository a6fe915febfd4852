; ln (1 + x) in single precision: that of the rounded sum, and a correction for what the rounding lost.
define float @__passlens_log1pf(float %x) nounwind {
entry:
  %sum = fadd float %x, 1.0
  %kept = fsub float %sum, 1.0
  %lost = fsub float %x, %kept
  %inverse = call float @llvm.nvvm.rcp.approx.ftz.f(float %sum)
  %main = call float @__passlens_logf(float %sum)
  %corrected = call float @llvm.fma.f32(float %lost, float %inverse, float %main)
  %size = call float @llvm.fabs.f32(float %main)
  %finite = fcmp olt float %size, 0x7FF0000000000000
  %value = select i1 %finite, float %corrected, float %main
  %tiny = fcmp oeq float %sum, 1.0
  %result = select i1 %tiny, float %x, float %value
  ret float %result
}

declare float @__passlens_logf(float)
