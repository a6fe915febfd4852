define half @square_plus(half %x, half %y) {
entry:
  %square = fmul half %x, %x
  %sum = fadd half %square, %y
  ret half %sum
}
