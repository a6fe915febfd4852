; flags: --passes instcombine --emit ir --remarks
declare double @sqrt(double)

define double @of_squares(double %x, double %y) {
  %first = fmul double %x, %x
  %second = fmul double %y, %y
  %sum = fadd double %first, %second
  %root = call double @sqrt(double %sum)
  ret double %root
}

define double @of_a_product(double %x, double %y) {
  %product = fmul double %x, %y
  %root = call double @sqrt(double %product)
  ret double %root
}

define float @narrowed(float %x) {
  %wide = fpext float %x to double
  %root = call double @sqrt(double %wide)
  %narrow = fptrunc double %root to float
  ret float %narrow
}
