; C's `fmod`. Each step takes away the divisor times a power of two, which leaves less than half and so is exact.
define double @__passlens_fmod(double %x, double %y) nounwind {
entry:
  %slot = alloca i32
  %dividend = call double @llvm.fabs.f64(double %x)
  %divisor = call double @llvm.fabs.f64(double %y)
  %finite = fcmp olt double %dividend, 0x7FF0000000000000
  %nonzero = fcmp ogt double %divisor, 0.0
  %valid = and i1 %finite, %nonzero
  %start = select i1 %valid, double %dividend, double 0x7FF8000000000000
  %unit = call double @__passlens_frexp(double %divisor, ptr %slot)
  br label %test
test:
  %rest = phi double [ %start, %entry ], [ %reduced, %step ]
  %fits = fcmp oge double %rest, %divisor
  br i1 %fits, label %step, label %exit
step:
  %lead = call double @__passlens_frexp(double %rest, ptr %slot)
  %power = load i32, ptr %slot
  %short = fcmp olt double %lead, %unit
  %back = zext i1 %short to i32
  %shift = sub i32 %power, %back
  %taken = call double @__passlens_ldexp(double %unit, i32 %shift)
  %reduced = fsub double %rest, %taken
  br label %test
exit:
  %result = call double @llvm.copysign.f64(double %rest, double %x)
  ret double %result
}

declare double @__passlens_frexp(double, ptr)
declare double @__passlens_ldexp(double, i32)
