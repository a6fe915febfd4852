; e^x as (1 + p) * 2^k, for x within 110 of zero. It gives p, and 1.5 * 2^23 + k, whose last bits are k.
define { float, float } @__passlens_exp_reducedf(float %x) nounwind {
entry:
  %shifted = call float @llvm.fma.f32(float %x, float 0x3FF7154760000000, float 12582912.0)
  %k = fsub float %shifted, 12582912.0
  %coarse = call float @llvm.fma.f32(float %k, float 0xBFE62E4300000000, float %x)
  %r = call float @llvm.fma.f32(float %k, float 0x3E205C6100000000, float %coarse)
  %series.3 = call float @llvm.fma.f32(float 0x3F56B8A2C0000000, float %r, float 0x3F81226720000000)
  %series.2 = call float @llvm.fma.f32(float %series.3, float %r, float 0x3FA5557020000000)
  %series.1 = call float @llvm.fma.f32(float %series.2, float %r, float 0x3FC5554B20000000)
  %series = call float @llvm.fma.f32(float %series.1, float %r, float 0x3FDFFFFFE0000000)
  %square = fmul float %r, %r
  %p = call float @llvm.fma.f32(float %square, float %series, float %r)
  %first = insertvalue { float, float } poison, float %p, 0
  %both = insertvalue { float, float } %first, float %shifted, 1
  ret { float, float } %both
}
