; atan x in single precision.
define float @__passlens_atanf(float %x) nounwind {
entry:
  %result = call float @__passlens_atan2f(float %x, float 1.0)
  ret float %result
}

declare float @__passlens_atan2f(float, float)
