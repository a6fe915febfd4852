; C's `powf`, as 2 to the power of y * log2 |x|.
define float @__passlens_powf(float %x, float %y) nounwind {
entry:
  %size = call float @llvm.fabs.f32(float %x)
  %pair = call { float, float } @__passlens_log2_pairf(float %size)
  %high = extractvalue { float, float } %pair, 0
  %low = extractvalue { float, float } %pair, 1
  %magnitude = call float @__passlens_exp2_productf(float %y, float %high, float %low)
  %whole = call float @llvm.trunc.f32(float %y)
  %fractional = fcmp une float %whole, %y
  %half = fmul float %whole, 0.5
  %half.whole = call float @llvm.trunc.f32(float %half)
  %twice = fadd float %half.whole, %half.whole
  %left = fsub float %y, %twice
  %left.size = call float @llvm.fabs.f32(float %left)
  %odd = fcmp oeq float %left.size, 1.0
  %sign = select i1 %odd, float %x, float 1.0
  %unit = fcmp oeq float %size, 1.0
  %trivial = fcmp oeq float %y, 0.0
  %one = or i1 %unit, %trivial
  %exact = select i1 %one, float 1.0, float %magnitude
  %signed = call float @llvm.copysign.f32(float %exact, float %sign)
  %negative = fcmp olt float %x, 0.0
  %finite = fcmp one float %size, 0x7FF0000000000000
  %rootless = and i1 %negative, %finite
  %invalid = and i1 %rootless, %fractional
  %result = select i1 %invalid, float 0x7FF8000000000000, float %signed
  ret float %result
}

declare { float, float } @__passlens_log2_pairf(float)
declare float @__passlens_exp2_productf(float, float, float)
