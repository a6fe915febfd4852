; e^x.
define double @__passlens_exp(double %x) nounwind {
entry:
  %result = call double @__passlens_exp_sum(double %x, double 0.0, i32 0)
  ret double %result
}

declare double @__passlens_exp_sum(double, double, i32)
