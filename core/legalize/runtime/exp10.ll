; 10^x, as e to the power of x * ln 10, which takes two doubles.
define double @__passlens_exp10(double %x) nounwind {
entry:
  %high = fmul double %x, 0x40026BB1BBB55516
  %minus = fneg double %high
  %lost = call double @llvm.fma.f64(double %x, double 0x40026BB1BBB55516, double %minus)
  %low = call double @llvm.fma.f64(double %x, double 0xBCAF48AD494EA3E9, double %lost)
  %result = call double @__passlens_exp_sum(double %high, double %low, i32 0)
  ret double %result
}

declare double @__passlens_exp_sum(double, double, i32)
