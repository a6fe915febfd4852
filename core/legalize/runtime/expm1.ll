; e^x - 1, for x from 0 to 700.
define double @__passlens_expm1(double %x) nounwind {
entry:
  %parts = call { double, i32 } @__passlens_exp_reduced(double %x, double 0.0)
  %p = extractvalue { double, i32 } %parts, 0
  %k = extractvalue { double, i32 } %parts, 1
  %scale = call double @__passlens_ldexp(double 1.0, i32 %k)
  %less = fsub double %scale, 1.0
  %result = call double @llvm.fma.f64(double %scale, double %p, double %less)
  ret double %result
}

declare { double, i32 } @__passlens_exp_reduced(double, double)
declare double @__passlens_ldexp(double, i32)
