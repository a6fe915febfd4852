; 10^x in single precision.
define float @__passlens_exp10f(float %x) nounwind {
entry:
  %result = call float @__passlens_exp2_productf(float %x, float 0x400A934F00000000, float 0x3E72F346E0000000)
  ret float %result
}

declare float @__passlens_exp2_productf(float, float, float)
