; 2^x, as e to the power of x * ln 2, which takes two doubles.
define double @__passlens_exp2(double %x) nounwind {
entry:
  %high = fmul double %x, 0x3FE62E42FEFA39EF
  %minus = fneg double %high
  %lost = call double @llvm.fma.f64(double %x, double 0x3FE62E42FEFA39EF, double %minus)
  %low = call double @llvm.fma.f64(double %x, double 0x3C7ABC9E3B39803F, double %lost)
  %result = call double @__passlens_exp_sum(double %high, double %low, i32 0)
  ret double %result
}

declare double @__passlens_exp_sum(double, double, i32)
