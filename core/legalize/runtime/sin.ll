; sin x, which is odd.
define double @__passlens_sin(double %x) nounwind {
entry:
  %size = call double @llvm.fabs.f64(double %x)
  %value = call double @__passlens_sine(double %size, i32 0)
  %sign = call double @llvm.copysign.f64(double 1.0, double %x)
  %result = fmul double %value, %sign
  ret double %result
}

declare double @__passlens_sine(double, i32)
