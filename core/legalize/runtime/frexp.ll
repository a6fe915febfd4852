; C's `frexp`.
define double @__passlens_frexp(double %x, ptr %exponent) nounwind {
entry:
  %size = call double @llvm.fabs.f64(double %x)
  %tiny = fcmp olt double %size, 0x0010000000000000
  %raised = fmul double %size, 0x4350000000000000
  %normal = select i1 %tiny, double %raised, double %size
  %bits = bitcast double %normal to i64
  %field = lshr i64 %bits, 52
  %biased = trunc i64 %field to i32
  %bias = select i1 %tiny, i32 1076, i32 1022
  %unbiased = sub i32 %biased, %bias
  %nonzero = fcmp ogt double %size, 0.0
  %finite = fcmp olt double %size, 0x7FF0000000000000
  %ordinary = and i1 %nonzero, %finite
  %power = select i1 %ordinary, i32 %unbiased, i32 0
  store i32 %power, ptr %exponent
  %opposite = sub i32 0, %power
  %result = call double @__passlens_ldexp(double %x, i32 %opposite)
  ret double %result
}

declare double @__passlens_ldexp(double, i32)
