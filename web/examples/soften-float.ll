define float @line(float %x, float %slope) {
entry:
  %rise = fmul float %x, %slope
  %y = fadd float %rise, 1.0
  %flipped = fneg float %y
  ret float %flipped
}
