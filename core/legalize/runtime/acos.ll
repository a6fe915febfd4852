; acos x, as an angle of a right triangle.
define double @__passlens_acos(double %x) nounwind {
entry:
  %minus = fneg double %x
  %square = call double @llvm.fma.f64(double %minus, double %x, double 1.0)
  %side = call double @llvm.sqrt.f64(double %square)
  %result = call double @llvm.atan2.f64(double %side, double %x)
  ret double %result
}
