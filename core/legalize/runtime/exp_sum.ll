; e to the power of %high + %low, times 2 to the power of %bias.
define double @__passlens_exp_sum(double %high, double %low, i32 %bias) nounwind {
entry:
  %parts = call { double, i32 } @__passlens_exp_reduced(double %high, double %low)
  %p = extractvalue { double, i32 } %parts, 0
  %k = extractvalue { double, i32 } %parts, 1
  %near = fadd double %p, 1.0
  %power = add i32 %k, %bias
  %result = call double @__passlens_ldexp(double %near, i32 %power)
  ret double %result
}

declare { double, i32 } @__passlens_exp_reduced(double, double)
declare double @__passlens_ldexp(double, i32)
