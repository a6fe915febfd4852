; The logarithm to base e.
define double @__passlens_log(double %x) nounwind {
entry:
  %pair = call { double, double } @__passlens_log_times(double %x, double 0x3FF0000000000000, double 0x0000000000000000)
  %high = extractvalue { double, double } %pair, 0
  %low = extractvalue { double, double } %pair, 1
  %result = fadd double %high, %low
  ret double %result
}

declare { double, double } @__passlens_log_times(double, double, double)
