; sinh x, as half of t + t / (t + 1) for t = e^x - 1. Past 20 it rounds to half of e^x.
define double @__passlens_sinh(double %x) nounwind {
entry:
  %size = call double @llvm.fabs.f64(double %x)
  %large = fcmp ogt double %size, 20.0
  %bounded = select i1 %large, double 20.0, double %size
  %t = call double @__passlens_expm1(double %bounded)
  %e = fadd double %t, 1.0
  %ratio = fdiv double %t, %e
  %sum = fadd double %t, %ratio
  %near = fmul double %sum, 0.5
  %far = call double @__passlens_exp_sum(double %size, double 0.0, i32 -1)
  %value = select i1 %large, double %far, double %near
  %result = call double @llvm.copysign.f64(double %value, double %x)
  ret double %result
}

declare double @__passlens_expm1(double)
declare double @__passlens_exp_sum(double, double, i32)
