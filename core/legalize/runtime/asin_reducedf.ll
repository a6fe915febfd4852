; asin |x| up to 0.6. From there, half of acos |x|, which is the arcsine of the root of (1 - |x|) / 2.
define float @__passlens_asin_reducedf(float %x) nounwind {
entry:
  %size = call float @llvm.fabs.f32(float %x)
  %wide = fcmp ogt float %size, 0x3FE3333340000000
  %folded = call float @llvm.fma.f32(float %size, float -0.5, float 0.5)
  %root = call float @llvm.sqrt.f32(float %folded)
  %r = select i1 %wide, float %root, float %size
  %square = fmul float %r, %r
  %p.4 = call float @llvm.fma.f32(float 0x3FACC49340000000, float %square, float 0xBF5548FE80000000)
  %p.3 = call float @llvm.fma.f32(float %p.4, float %square, float 0x3FA2D257C0000000)
  %p.2 = call float @llvm.fma.f32(float %p.3, float %square, float 0x3FA66DFA40000000)
  %p.1 = call float @llvm.fma.f32(float %p.2, float %square, float 0x3FB3366F20000000)
  %p = call float @llvm.fma.f32(float %p.1, float %square, float 0x3FC5554D40000000)
  %bend = fmul float %p, %square
  %result = call float @llvm.fma.f32(float %bend, float %r, float %r)
  ret float %result
}
