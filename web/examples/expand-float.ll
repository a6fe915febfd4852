define ppc_fp128 @negate(double %x) {
entry:
  %long = fpext double %x to ppc_fp128
  %negated = fneg ppc_fp128 %long
  ret ppc_fp128 %negated
}
