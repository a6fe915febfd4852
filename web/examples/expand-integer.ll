define i128 @mix(i128 %a, i128 %b) {
entry:
  %sum = add i128 %a, %b
  %mixed = xor i128 %sum, %a
  ret i128 %mixed
}
