; 2^(x * (factor + factor.low)), without the product's rounding error.
define float @__passlens_exp2_productf(float %x, float %factor, float %factor.low) nounwind {
entry:
  %high = fmul float %x, %factor
  %minus = fneg float %high
  %error = call float @llvm.fma.f32(float %x, float %factor, float %minus)
  %low = call float @llvm.fma.f32(float %x, float %factor.low, float %error)
  %result = call float @__passlens_exp2_sumf(float %high, float %low)
  ret float %result
}

declare float @__passlens_exp2_sumf(float, float)
