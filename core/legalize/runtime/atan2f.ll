; C's `atan2f`. Reflections bring the ratio between 0 and 1.
define float @__passlens_atan2f(float %y, float %x) nounwind {
entry:
  %rise = call float @llvm.fabs.f32(float %y)
  %run = call float @llvm.fabs.f32(float %x)
  %steep = fcmp ogt float %rise, %run
  %less = select i1 %steep, float %run, float %rise
  %more = select i1 %steep, float %rise, float %run
  %quotient = fdiv float %less, %more
  %equal = fcmp oeq float %rise, %run
  %flat = fcmp oeq float %rise, 0.0
  %tie = select i1 %flat, float 0.0, float 1.0
  %r = select i1 %equal, float %tie, float %quotient
  %square = fmul float %r, %r
  %p.7 = call float @llvm.fma.f32(float 0xBF5D58F5A0000000, float %square, float 0x3F86548900000000)
  %p.6 = call float @llvm.fma.f32(float %p.7, float %square, float 0xBF9FE75780000000)
  %p.5 = call float @llvm.fma.f32(float %p.6, float %square, float 0x3FADA98EE0000000)
  %p.4 = call float @llvm.fma.f32(float %p.5, float %square, float 0xBFB5825340000000)
  %p.3 = call float @llvm.fma.f32(float %p.4, float %square, float 0x3FBC094400000000)
  %p.2 = call float @llvm.fma.f32(float %p.3, float %square, float 0xBFC2421180000000)
  %p.1 = call float @llvm.fma.f32(float %p.2, float %square, float 0x3FC9991EC0000000)
  %p = call float @llvm.fma.f32(float %p.1, float %square, float 0xBFD55553E0000000)
  %bend = fmul float %p, %square
  %octant = call float @llvm.fma.f32(float %bend, float %r, float %r)
  %complement = fsub float 0x3FF921FB60000000, %octant
  %quadrant = select i1 %steep, float %complement, float %octant
  %supplement = fsub float 0x400921FB60000000, %quadrant
  %bits = bitcast float %x to i32
  %behind = icmp slt i32 %bits, 0
  %angle = select i1 %behind, float %supplement, float %quadrant
  %result = call float @llvm.copysign.f32(float %angle, float %y)
  ret float %result
}
