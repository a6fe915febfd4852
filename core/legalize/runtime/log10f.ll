; log10 x in single precision.
define float @__passlens_log10f(float %x) nounwind {
entry:
  %pair = call { float, float } @__passlens_log_reducedf(float %x)
  %f = extractvalue { float, float } %pair, 0
  %e = extractvalue { float, float } %pair, 1
  %p.7 = call float @llvm.fma.f32(float 0xBFA108CCA0000000, float %f, float 0x3FACC72F00000000)
  %p.6 = call float @llvm.fma.f32(float %p.7, float %f, float 0xBFAD7494E0000000)
  %p.5 = call float @llvm.fma.f32(float %p.6, float %f, float 0x3FAF85A260000000)
  %p.4 = call float @llvm.fma.f32(float %p.5, float %f, float 0xBFB276E7E0000000)
  %p.3 = call float @llvm.fma.f32(float %p.4, float %f, float 0x3FB63D0460000000)
  %p.2 = call float @llvm.fma.f32(float %p.3, float %f, float 0xBFBBCBF360000000)
  %p.1 = call float @llvm.fma.f32(float %p.2, float %f, float 0x3FC287A700000000)
  %p = call float @llvm.fma.f32(float %p.1, float %f, float 0xBFCBCB7AA0000000)
  %slope = call float @llvm.fma.f32(float %p, float %f, float 0xBE45B235E0000000)
  %bend = fmul float %slope, %f
  %near = call float @llvm.fma.f32(float %f, float 0x3FDBCB7B20000000, float %bend)
  %result = call float @llvm.fma.f32(float %e, float 0x3FD3441360000000, float %near)
  ret float %result
}

declare { float, float } @__passlens_log_reducedf(float)
