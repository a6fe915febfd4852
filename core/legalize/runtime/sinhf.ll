; sinh x in single precision: a polynomial below 1, where the exponentials would cancel.
define float @__passlens_sinhf(float %x) nounwind {
entry:
  %half = call float @__passlens_half_expf(float %x)
  %inverse = call float @llvm.nvvm.rcp.approx.ftz.f(float %half)
  %far = call float @llvm.fma.f32(float %inverse, float -0.25, float %half)
  %square = fmul float %x, %x
  %p.2 = call float @llvm.fma.f32(float 0x3EC75A6F00000000, float %square, float 0x3F2A021560000000)
  %p.1 = call float @llvm.fma.f32(float %p.2, float %square, float 0x3F81110E20000000)
  %p = call float @llvm.fma.f32(float %p.1, float %square, float 0x3FC5555560000000)
  %bend = fmul float %p, %square
  %size = call float @llvm.fabs.f32(float %x)
  %near = call float @llvm.fma.f32(float %bend, float %size, float %size)
  %small = fcmp olt float %size, 1.0
  %value = select i1 %small, float %near, float %far
  %result = call float @llvm.copysign.f32(float %value, float %x)
  ret float %result
}

declare float @__passlens_half_expf(float)
