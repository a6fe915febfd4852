; tanh x in single precision: a polynomial below 0.7, and from there 1 - 2 / (e^2x + 1). Past 10 it rounds to 1.
define float @__passlens_tanhf(float %x) nounwind {
entry:
  %size = call float @llvm.fabs.f32(float %x)
  %large = fcmp ogt float %size, 10.0
  %twice = fadd float %size, %size
  %bounded = select i1 %large, float 20.0, float %twice
  %pair = call { float, float } @__passlens_exp_reducedf(float %bounded)
  %p = extractvalue { float, float } %pair, 0
  %k = extractvalue { float, float } %pair, 1
  %k.bits = bitcast float %k to i32
  %k.field = shl i32 %k.bits, 23
  %scale.bits = add i32 %k.field, u0x3F800000
  %scale = bitcast i32 %scale.bits to float
  %more = fadd float %scale, 1.0
  %sum = call float @llvm.fma.f32(float %p, float %scale, float %more)
  %inverse = call float @llvm.nvvm.rcp.approx.ftz.f(float %sum)
  %far = call float @llvm.fma.f32(float %inverse, float -2.0, float 1.0)
  %square = fmul float %x, %x
  %q.3 = call float @llvm.fma.f32(float 0xBF751E6400000000, float %square, float 0x3F94986E60000000)
  %q.2 = call float @llvm.fma.f32(float %q.3, float %square, float 0xBFAB6D3280000000)
  %q.1 = call float @llvm.fma.f32(float %q.2, float %square, float 0x3FC10FBAC0000000)
  %q = call float @llvm.fma.f32(float %q.1, float %square, float 0xBFD5554FA0000000)
  %bend = fmul float %q, %square
  %near = call float @llvm.fma.f32(float %bend, float %size, float %size)
  %small = fcmp olt float %size, 0x3FE6666660000000
  %value = select i1 %small, float %near, float %far
  %result = call float @llvm.copysign.f32(float %value, float %x)
  ret float %result
}

declare { float, float } @__passlens_exp_reducedf(float)
