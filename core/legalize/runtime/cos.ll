; cos x, which is even.
define double @__passlens_cos(double %x) nounwind {
entry:
  %size = call double @llvm.fabs.f64(double %x)
  %result = call double @__passlens_sine(double %size, i32 1)
  ret double %result
}

declare double @__passlens_sine(double, i32)
