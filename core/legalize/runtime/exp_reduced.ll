; Writes e to the power of %high + %low as (1 + p) * 2^k, and gives p and k. %low is a small correction.
define { double, i32 } @__passlens_exp_reduced(double %high, double %low) nounwind {
entry:
  %size = call double @llvm.fabs.f64(double %high)
  %huge = fcmp ogt double %size, 800.0
  %bound = call double @llvm.copysign.f64(double 800.0, double %high)
  %x = select i1 %huge, double %bound, double %high
  %correction = select i1 %huge, double 0.0, double %low
  %turns = fmul double %x, 0x3FF71547652B82FE
  %k = call double @llvm.rint.f64(double %turns)
  %coarse = call double @llvm.fma.f64(double %k, double 0xBFE62E42FEFA39EF, double %x)
  %fine = call double @llvm.fma.f64(double %k, double 0xBC7ABC9E3B39803F, double %correction)
  %r = fadd double %coarse, %fine
  %taylor.10 = call double @llvm.fma.f64(double 0x3DE6124613A86D09, double %r, double 0x3E21EED8EFF8D898)
  %taylor.9 = call double @llvm.fma.f64(double %taylor.10, double %r, double 0x3E5AE64567F544E4)
  %taylor.8 = call double @llvm.fma.f64(double %taylor.9, double %r, double 0x3E927E4FB7789F5C)
  %taylor.7 = call double @llvm.fma.f64(double %taylor.8, double %r, double 0x3EC71DE3A556C734)
  %taylor.6 = call double @llvm.fma.f64(double %taylor.7, double %r, double 0x3EFA01A01A01A01A)
  %taylor.5 = call double @llvm.fma.f64(double %taylor.6, double %r, double 0x3F2A01A01A01A01A)
  %taylor.4 = call double @llvm.fma.f64(double %taylor.5, double %r, double 0x3F56C16C16C16C17)
  %taylor.3 = call double @llvm.fma.f64(double %taylor.4, double %r, double 0x3F81111111111111)
  %taylor.2 = call double @llvm.fma.f64(double %taylor.3, double %r, double 0x3FA5555555555555)
  %taylor.1 = call double @llvm.fma.f64(double %taylor.2, double %r, double 0x3FC5555555555555)
  %taylor = call double @llvm.fma.f64(double %taylor.1, double %r, double 0x3FE0000000000000)
  %square = fmul double %r, %r
  %tail = call double @llvm.fma.f64(double %square, double %taylor, double %fine)
  %p = fadd double %coarse, %tail
  %known = call double @llvm.maxnum.f64(double %k, double -2000.0)
  %power = fptosi double %known to i32
  %first = insertvalue { double, i32 } poison, double %p, 0
  %both = insertvalue { double, i32 } %first, i32 %power, 1
  ret { double, i32 } %both
}
