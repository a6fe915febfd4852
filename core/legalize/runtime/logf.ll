; ln x in single precision. With x = m * 2^e and m near 1, ln m is twice the atanh of s = (m - 1) / (m + 1).
define float @__passlens_logf(float %x) nounwind {
entry:
  %tiny = fcmp olt float %x, 0x3810000000000000
  %raised = fmul float %x, 16777216.0
  %normal = select i1 %tiny, float %raised, float %x
  %bits = bitcast float %normal to i32
  %above = sub i32 %bits, u0x3F3504F3
  %field = ashr i32 %above, 23
  %undo = select i1 %tiny, i32 -24, i32 0
  %power = add i32 %field, %undo
  %e = sitofp i32 %power to float
  %fraction = and i32 %above, u0x7FFFFF
  %m.bits = add i32 %fraction, u0x3F3504F3
  %m = bitcast i32 %m.bits to float
  %f = fsub float %m, 1.0
  %sum = fadd float %f, 2.0
  %s = fdiv float %f, %sum
  %square = fmul float %s, %s
  %series.2 = call float @llvm.fma.f32(float 0x3FCC71C720000000, float %square, float 0x3FD24924A0000000)
  %series.1 = call float @llvm.fma.f32(float %series.2, float %square, float 0x3FD99999A0000000)
  %series = call float @llvm.fma.f32(float %series.1, float %square, float 0x3FE5555560000000)
  %minus = fneg float %f
  %bend = call float @llvm.fma.f32(float %square, float %series, float %minus)
  %e.low = fmul float %e, 0xBE205C6100000000
  %small = call float @llvm.fma.f32(float %s, float %bend, float %e.low)
  %near = fadd float %f, %small
  %whole = call float @llvm.fma.f32(float %e, float 0x3FE62E4300000000, float %near)
  %zero = fcmp oeq float %x, 0.0
  %positive = fcmp ogt float %x, 0.0
  %infinite = fcmp oeq float %x, 0x7FF0000000000000
  %outside = select i1 %zero, float 0xFFF0000000000000, float 0x7FF8000000000000
  %inside = select i1 %infinite, float %x, float %whole
  %result = select i1 %positive, float %inside, float %outside
  ret float %result
}
