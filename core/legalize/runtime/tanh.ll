; tanh x, as t / (t + 2) for t = e^2x - 1. Past 20 it rounds to 1.
define double @__passlens_tanh(double %x) nounwind {
entry:
  %size = call double @llvm.fabs.f64(double %x)
  %large = fcmp ogt double %size, 20.0
  %bounded = select i1 %large, double 20.0, double %size
  %twice = fadd double %bounded, %bounded
  %t = call double @__passlens_expm1(double %twice)
  %sum = fadd double %t, 2.0
  %ratio = fdiv double %t, %sum
  %result = call double @llvm.copysign.f64(double %ratio, double %x)
  ret double %result
}

declare double @__passlens_expm1(double)
