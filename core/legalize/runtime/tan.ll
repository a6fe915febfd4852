; tan x.
define double @__passlens_tan(double %x) nounwind {
entry:
  %sin = call double @llvm.sin.f64(double %x)
  %cos = call double @llvm.cos.f64(double %x)
  %result = fdiv double %sin, %cos
  ret double %result
}
