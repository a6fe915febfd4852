; cosh x, as h + 1 / 4h for h = e^x / 2.
define double @__passlens_cosh(double %x) nounwind {
entry:
  %size = call double @llvm.fabs.f64(double %x)
  %half = call double @__passlens_exp_sum(double %size, double 0.0, i32 -1)
  %other = fdiv double 0.25, %half
  %result = fadd double %half, %other
  ret double %result
}

declare double @__passlens_exp_sum(double, double, i32)
