; The logarithm to base 10.
define double @__passlens_log10(double %x) nounwind {
entry:
  %pair = call { double, double } @__passlens_log_times(double %x, double 0x3FDBCB7B1526E50E, double 0x3C695355BAAAFAD3)
  %high = extractvalue { double, double } %pair, 0
  %low = extractvalue { double, double } %pair, 1
  %result = fadd double %high, %low
  ret double %result
}

declare { double, double } @__passlens_log_times(double, double, double)
