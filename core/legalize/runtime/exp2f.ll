; 2^x in single precision.
define float @__passlens_exp2f(float %x) nounwind {
entry:
  %result = call float @__passlens_exp2_sumf(float %x, float -0.0)
  ret float %result
}

declare float @__passlens_exp2_sumf(float, float)
