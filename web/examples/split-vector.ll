define void @square(ptr %values) {
entry:
  %x = load <8 x float>, ptr %values
  %y = fmul <8 x float> %x, %x
  store <8 x float> %y, ptr %values
  ret void
}
