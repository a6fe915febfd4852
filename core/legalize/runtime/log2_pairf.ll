; log2 x as a sum of two floats, good to about 30 bits. ln (1 + f) is twice the atanh of s = f / (f + 2).
define { float, float } @__passlens_log2_pairf(float %x) nounwind {
entry:
  %pair = call { float, float } @__passlens_log_reducedf(float %x)
  %f = extractvalue { float, float } %pair, 0
  %e = extractvalue { float, float } %pair, 1
  %sum = fadd float %f, 2.0
  %inverse = call float @llvm.nvvm.rcp.approx.ftz.f(float %sum)
  %s = fmul float %f, %inverse
  %s.minus = fneg float %s
  %partly = call float @llvm.fma.f32(float %s, float -2.0, float %f)
  %residue = call float @llvm.fma.f32(float %s.minus, float %f, float %partly)
  %s.low = fmul float %residue, %inverse
  %square = fmul float %s, %s
  %p.2 = call float @llvm.fma.f32(float 0x3FD58AD9E0000000, float %square, float 0x3FDA5CEE60000000)
  %p.1 = call float @llvm.fma.f32(float %p.2, float %square, float 0x3FE2776E20000000)
  %p = call float @llvm.fma.f32(float %p.1, float %square, float 0x3FEEC709E0000000)
  %lead = call float @llvm.fma.f32(float %s, float 0x4007154760000000, float %e)
  %taken = fsub float %e, %lead
  %lead.error = call float @llvm.fma.f32(float %s, float 0x4007154760000000, float %taken)
  %slope = call float @llvm.fma.f32(float %square, float 0x4007154760000000, float 0x4007154760000000)
  %small = call float @llvm.fma.f32(float %s.low, float %slope, float %lead.error)
  %smaller = call float @llvm.fma.f32(float %s, float 0x3E64AE0C00000000, float %small)
  %cube = fmul float %square, %s
  %tail = call float @llvm.fma.f32(float %cube, float %p, float %smaller)
  %high = fadd float %lead, %tail
  %added = fsub float %high, %lead
  %low = fsub float %tail, %added
  %size = call float @llvm.fabs.f32(float %e)
  %finite = fcmp olt float %size, 0x7FF0000000000000
  %result = select i1 %finite, float %high, float %e
  %first = insertvalue { float, float } poison, float %result, 0
  %both = insertvalue { float, float } %first, float %low, 1
  ret { float, float } %both
}

declare { float, float } @__passlens_log_reducedf(float)
