; The cube root in single precision, as 2 to the power of a third of log2 |x|.
define float @__passlens_cbrtf(float %x) nounwind {
entry:
  %size = call float @llvm.fabs.f32(float %x)
  %pair = call { float, float } @__passlens_log2_pairf(float %size)
  %high = extractvalue { float, float } %pair, 0
  %low = extractvalue { float, float } %pair, 1
  %third = fmul float %high, 0x3FD5555560000000
  %residue = call float @llvm.fma.f32(float %third, float -3.0, float %high)
  %rest = fadd float %residue, %low
  %third.low = fmul float %rest, 0x3FD5555560000000
  %root = call float @__passlens_exp2_sumf(float %third, float %third.low)
  %result = call float @llvm.copysign.f32(float %root, float %x)
  ret float %result
}

declare { float, float } @__passlens_log2_pairf(float)
declare float @__passlens_exp2_sumf(float, float)
