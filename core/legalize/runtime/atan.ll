; atan x.
define double @__passlens_atan(double %x) nounwind {
entry:
  %result = call double @llvm.atan2.f64(double %x, double 1.0)
  ret double %result
}
