; C's `pow`, as e to the power of y * ln |x|.
define double @__passlens_pow(double %x, double %y) nounwind {
entry:
  %size = call double @llvm.fabs.f64(double %x)
  %pair = call { double, double } @__passlens_log_times(double %size, double %y, double 0.0)
  %high = extractvalue { double, double } %pair, 0
  %low = extractvalue { double, double } %pair, 1
  %magnitude = call double @__passlens_exp_sum(double %high, double %low, i32 0)
  %whole = call double @llvm.trunc.f64(double %y)
  %integral = fcmp oeq double %whole, %y
  %half = fmul double %y, 0.5
  %half.whole = call double @llvm.trunc.f64(double %half)
  %uneven = fcmp one double %half.whole, %half
  %odd = and i1 %integral, %uneven
  %sign = select i1 %odd, double %x, double 1.0
  %unit = fcmp oeq double %size, 1.0
  %exact = select i1 %unit, double 1.0, double %magnitude
  %signed = call double @llvm.copysign.f64(double %exact, double %sign)
  %negative = fcmp olt double %x, 0.0
  %finite = fcmp one double %size, 0x7FF0000000000000
  %rootless = and i1 %negative, %finite
  %fractional = xor i1 %integral, true
  %invalid = and i1 %rootless, %fractional
  %checked = select i1 %invalid, double 0x7FF8000000000000, double %signed
  %trivial = fcmp oeq double %y, 0.0
  %result = select i1 %trivial, double 1.0, double %checked
  ret double %result
}

declare { double, double } @__passlens_log_times(double, double, double)
declare double @__passlens_exp_sum(double, double, i32)
