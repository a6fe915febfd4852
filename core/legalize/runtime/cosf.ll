; cos x in single precision.
define float @__passlens_cosf(float %x) nounwind {
entry:
  %pair = call { float, float } @__passlens_sine_cosinef(float %x)
  %result = extractvalue { float, float } %pair, 1
  ret float %result
}

declare { float, float } @__passlens_sine_cosinef(float)
