; C's `hypotf`. Both sides are scaled to where the larger's square is a normal number.
define float @__passlens_hypotf(float %x, float %y) nounwind {
entry:
  %x.size = call float @llvm.fabs.f32(float %x)
  %y.size = call float @llvm.fabs.f32(float %y)
  %larger = call float @llvm.maxnum.f32(float %x.size, float %y.size)
  %large = fcmp ogt float %larger, 0x4310000000000000
  %small = fcmp olt float %larger, 0x3CD0000000000000
  %up = select i1 %small, float 0x4630000000000000, float 1.0
  %scale = select i1 %large, float 0x39B0000000000000, float %up
  %down = select i1 %small, float 0x39B0000000000000, float 1.0
  %undo = select i1 %large, float 0x4630000000000000, float %down
  %a = fmul float %x, %scale
  %b = fmul float %y, %scale
  %square = fmul float %a, %a
  %sum = call float @llvm.fma.f32(float %b, float %b, float %square)
  %root = call float @llvm.sqrt.f32(float %sum)
  %length = fmul float %root, %undo
  %infinite = fcmp oeq float %larger, 0x7FF0000000000000
  %result = select i1 %infinite, float %larger, float %length
  ret float %result
}
