; tan x in single precision. The quotient's residue corrects the rough reciprocal.
define float @__passlens_tanf(float %x) nounwind {
entry:
  %pair = call { float, float } @__passlens_sine_cosinef(float %x)
  %sine = extractvalue { float, float } %pair, 0
  %cosine = extractvalue { float, float } %pair, 1
  %inverse = call float @llvm.nvvm.rcp.approx.ftz.f(float %cosine)
  %rough = fmul float %sine, %inverse
  %sine.minus = fneg float %sine
  %excess = call float @llvm.fma.f32(float %rough, float %cosine, float %sine.minus)
  %minus = fneg float %excess
  %result = call float @llvm.fma.f32(float %minus, float %inverse, float %rough)
  ret float %result
}

declare { float, float } @__passlens_sine_cosinef(float)
