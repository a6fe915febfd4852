; An integer power, by squaring.
define double @__passlens_powi(double %x, i32 %power) nounwind {
entry:
  %count = call i32 @llvm.abs.i32(i32 %power, i1 false)
  br label %step
step:
  %left = phi i32 [ %count, %entry ], [ %left.next, %step ]
  %base = phi double [ %x, %entry ], [ %base.next, %step ]
  %product = phi double [ 1.0, %entry ], [ %product.next, %step ]
  %odd = trunc i32 %left to i1
  %factor = select i1 %odd, double %base, double 1.0
  %product.next = fmul double %product, %factor
  %base.next = fmul double %base, %base
  %left.next = lshr i32 %left, 1
  %done = icmp eq i32 %left.next, 0
  br i1 %done, label %exit, label %step
exit:
  %negative = icmp slt i32 %power, 0
  %inverse = fdiv double 1.0, %product.next
  %result = select i1 %negative, double %inverse, double %product.next
  ret double %result
}
