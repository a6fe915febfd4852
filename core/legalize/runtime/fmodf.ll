; C's `fmodf`, by long division: the divisor is doubled while it fits, and then taken away on its way back down.
define float @__passlens_fmodf(float %x, float %y) nounwind {
entry:
  %dividend = call float @llvm.fabs.f32(float %x)
  %divisor = call float @llvm.fabs.f32(float %y)
  %finite = fcmp olt float %dividend, 0x7FF0000000000000
  %nonzero = fcmp ogt float %divisor, 0.0
  %valid = and i1 %finite, %nonzero
  %start = select i1 %valid, float %dividend, float 0x7FF8000000000000
  %divides = fcmp oge float %start, %divisor
  br i1 %divides, label %double, label %exit
double:
  %multiple = phi float [ %divisor, %entry ], [ %twice, %double ]
  %twice = fadd float %multiple, %multiple
  %within = fcmp ole float %twice, %start
  br i1 %within, label %double, label %halve
halve:
  %taken = phi float [ %multiple, %double ], [ %half, %halve ]
  %rest = phi float [ %start, %double ], [ %reduced, %halve ]
  %fits = fcmp oge float %rest, %taken
  %less = fsub float %rest, %taken
  %reduced = select i1 %fits, float %less, float %rest
  %half = fmul float %taken, 0.5
  %more = fcmp oge float %reduced, %divisor
  br i1 %more, label %halve, label %exit
exit:
  %remainder = phi float [ %start, %entry ], [ %reduced, %halve ]
  %result = call float @llvm.copysign.f32(float %remainder, float %x)
  ret float %result
}
