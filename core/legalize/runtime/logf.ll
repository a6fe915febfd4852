; ln x in single precision.
define float @__passlens_logf(float %x) nounwind {
entry:
  %pair = call { float, float } @__passlens_log_reducedf(float %x)
  %f = extractvalue { float, float } %pair, 0
  %e = extractvalue { float, float } %pair, 1
  %p.7 = call float @llvm.fma.f32(float 0xBFB382B5C0000000, float %f, float 0x3FC085A300000000)
  %p.6 = call float @llvm.fma.f32(float %p.7, float %f, float 0xBFC0F415A0000000)
  %p.5 = call float @llvm.fma.f32(float %p.6, float %f, float 0x3FC226EEA0000000)
  %p.4 = call float @llvm.fma.f32(float %p.5, float %f, float 0xBFC5425B80000000)
  %p.3 = call float @llvm.fma.f32(float %p.4, float %f, float 0x3FC99A4120000000)
  %p.2 = call float @llvm.fma.f32(float %p.3, float %f, float 0xBFD0004320000000)
  %p.1 = call float @llvm.fma.f32(float %p.2, float %f, float 0x3FD5555500000000)
  %p = call float @llvm.fma.f32(float %p.1, float %f, float 0xBFDFFFFF80000000)
  %bend = fmul float %p, %f
  %near = call float @llvm.fma.f32(float %bend, float %f, float %f)
  %result = call float @llvm.fma.f32(float %e, float 0x3FE62E4300000000, float %near)
  ret float %result
}

declare { float, float } @__passlens_log_reducedf(float)
