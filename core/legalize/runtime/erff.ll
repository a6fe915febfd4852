; erf x in single precision: a polynomial below 1, and from there 1 less the exponential of another. Past 4 it is 1.
define float @__passlens_erff(float %x) nounwind {
entry:
  %square = fmul float %x, %x
  %p.5 = call float @llvm.fma.f32(float 0x3F147B8B60000000, float %square, float 0xBF4A367FE0000000)
  %p.4 = call float @llvm.fma.f32(float %p.5, float %square, float 0x3F753F4B60000000)
  %p.3 = call float @llvm.fma.f32(float %p.4, float %square, float 0xBF9B7F7580000000)
  %p.2 = call float @llvm.fma.f32(float %p.3, float %square, float 0x3FBCE2CE80000000)
  %p.1 = call float @llvm.fma.f32(float %p.2, float %square, float 0xBFD81273E0000000)
  %p = call float @llvm.fma.f32(float %p.1, float %square, float 0x3FC06EBA80000000)
  %near = call float @llvm.fma.f32(float %p, float %x, float %x)
  %size = call float @llvm.fabs.f32(float %x)
  %bounded = call float @llvm.minnum.f32(float %size, float 4.0)
  %t = fsub float %bounded, 1.0
  %q.5 = call float @llvm.fma.f32(float 0x3F1989FC80000000, float %t, float 0xBF58B39580000000)
  %q.4 = call float @llvm.fma.f32(float %q.5, float %t, float 0x3F836D8B20000000)
  %q.3 = call float @llvm.fma.f32(float %q.4, float %t, float 0xBFA522A9E0000000)
  %q.2 = call float @llvm.fma.f32(float %q.3, float %t, float 0xBFEAFB3CA0000000)
  %q.1 = call float @llvm.fma.f32(float %q.2, float %t, float 0xC0051C98A0000000)
  %q = call float @llvm.fma.f32(float %q.1, float %t, float 0xBFFD97FC00000000)
  %pair = call { float, float } @__passlens_exp_reducedf(float %q)
  %e = extractvalue { float, float } %pair, 0
  %k = extractvalue { float, float } %pair, 1
  %k.bits = bitcast float %k to i32
  %k.field = shl i32 %k.bits, 23
  %scale.bits = add i32 %k.field, u0xBF800000
  %scale = bitcast i32 %scale.bits to float
  %less = fadd float %scale, 1.0
  %far = call float @llvm.fma.f32(float %e, float %scale, float %less)
  %signed = call float @llvm.copysign.f32(float %far, float %x)
  %large = fcmp oge float %size, 1.0
  %result = select i1 %large, float %signed, float %near
  ret float %result
}

declare { float, float } @__passlens_exp_reducedf(float)
