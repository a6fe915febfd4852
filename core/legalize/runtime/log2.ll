; The logarithm to base 2.
define double @__passlens_log2(double %x) nounwind {
entry:
  %pair = call { double, double } @__passlens_log_times(double %x, double 0x3FF71547652B82FE, double 0x3C7777D0FFDA0D24)
  %high = extractvalue { double, double } %pair, 0
  %low = extractvalue { double, double } %pair, 1
  %result = fadd double %high, %low
  ret double %result
}

declare { double, double } @__passlens_log_times(double, double, double)
