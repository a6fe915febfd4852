; e^x in single precision, as e^r * 2^k. The scaling takes two steps, of which only the last can round.
define float @__passlens_expf(float %x) nounwind {
entry:
  %raised = call float @llvm.maxnum.f32(float %x, float -110.0)
  %bounded = call float @llvm.minnum.f32(float %raised, float 90.0)
  %turns = fmul float %bounded, 0x3FF7154760000000
  %k = call float @llvm.rint.f32(float %turns)
  %coarse = call float @llvm.fma.f32(float %k, float 0xBFE62E4300000000, float %bounded)
  %r = call float @llvm.fma.f32(float %k, float 0x3E205C6100000000, float %coarse)
  %taylor.6 = call float @llvm.fma.f32(float 0x3F2A01A020000000, float %r, float 0x3F56C16C20000000)
  %taylor.5 = call float @llvm.fma.f32(float %taylor.6, float %r, float 0x3F81111120000000)
  %taylor.4 = call float @llvm.fma.f32(float %taylor.5, float %r, float 0x3FA5555560000000)
  %taylor.3 = call float @llvm.fma.f32(float %taylor.4, float %r, float 0x3FC5555560000000)
  %taylor.2 = call float @llvm.fma.f32(float %taylor.3, float %r, float 0x3FE0000000000000)
  %taylor.1 = call float @llvm.fma.f32(float %taylor.2, float %r, float 0x3FF0000000000000)
  %taylor = call float @llvm.fma.f32(float %taylor.1, float %r, float 0x3FF0000000000000)
  %power = fptosi float %k to i32
  %half = ashr i32 %power, 1
  %rest = sub i32 %power, %half
  %half.field = shl i32 %half, 23
  %rest.field = shl i32 %rest, 23
  %half.bits = add i32 %half.field, u0x3F800000
  %rest.bits = add i32 %rest.field, u0x3F800000
  %half.scale = bitcast i32 %half.bits to float
  %rest.scale = bitcast i32 %rest.bits to float
  %partial = fmul float %taylor, %half.scale
  %scaled = fmul float %partial, %rest.scale
  %nan = fcmp uno float %x, 0.0
  %result = select i1 %nan, float 0x7FF8000000000000, float %scaled
  ret float %result
}
