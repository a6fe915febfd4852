; log2 x in single precision.
define float @__passlens_log2f(float %x) nounwind {
entry:
  %pair = call { float, float } @__passlens_log2_pairf(float %x)
  %result = extractvalue { float, float } %pair, 0
  ret float %result
}

declare { float, float } @__passlens_log2_pairf(float)
