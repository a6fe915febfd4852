define i7 @average(i7 %a, i7 %b) {
entry:
  %sum = add i7 %a, %b
  %half = lshr i7 %sum, 1
  ret i7 %half
}
