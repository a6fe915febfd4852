; x * 2^power, in three steps. The longest comes last, so that no other rounding can matter.
define double @__passlens_ldexp(double %x, i32 %power) nounwind {
entry:
  %last.raised = call i32 @llvm.smax.i32(i32 %power, i32 -1022)
  %last = call i32 @llvm.smin.i32(i32 %last.raised, i32 1022)
  %last.biased = add i32 %last, 1023
  %last.field = zext i32 %last.biased to i64
  %last.bits = shl i64 %last.field, 52
  %last.scale = bitcast i64 %last.bits to double
  %rest = sub i32 %power, %last
  %middle.raised = call i32 @llvm.smax.i32(i32 %rest, i32 -1022)
  %middle = call i32 @llvm.smin.i32(i32 %middle.raised, i32 1022)
  %middle.biased = add i32 %middle, 1023
  %middle.field = zext i32 %middle.biased to i64
  %middle.bits = shl i64 %middle.field, 52
  %middle.scale = bitcast i64 %middle.bits to double
  %left = sub i32 %rest, %middle
  %first.raised = call i32 @llvm.smax.i32(i32 %left, i32 -1022)
  %first = call i32 @llvm.smin.i32(i32 %first.raised, i32 1022)
  %first.biased = add i32 %first, 1023
  %first.field = zext i32 %first.biased to i64
  %first.bits = shl i64 %first.field, 52
  %first.scale = bitcast i64 %first.bits to double
  %once = fmul double %x, %first.scale
  %twice = fmul double %once, %middle.scale
  %result = fmul double %twice, %last.scale
  ret double %result
}
