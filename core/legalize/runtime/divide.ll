; Unsigned division of integers of %count 32-bit words, a bit at a time. The buffer holds the dividend, which becomes
; the quotient, then the divisor, then room for the remainder.
define void @__passlens_divide(ptr %quotient, i32 %count) nounwind {
entry:
  %divisor = getelementptr i32, ptr %quotient, i32 %count
  %remainder = getelementptr i32, ptr %divisor, i32 %count
  %bits = shl i32 %count, 5
  br label %clear
clear:
  %cleared = phi i32 [ 0, %entry ], [ %cleared.next, %clear ]
  %clear.at = getelementptr i32, ptr %remainder, i32 %cleared
  store i32 0, ptr %clear.at
  %cleared.next = add i32 %cleared, 1
  %clearing = icmp ult i32 %cleared.next, %count
  br i1 %clearing, label %clear, label %step
step:
  %left = phi i32 [ %bits, %clear ], [ %left.next, %next ]
  %top.at = getelementptr i32, ptr %divisor, i32 -1
  %top = load i32, ptr %top.at
  br label %shift
; Moves the dividend's top bit into the remainder, and compares that with the divisor.
shift:
  %index = phi i32 [ 0, %step ], [ %index.next, %shift ]
  %q.below = phi i32 [ 0, %step ], [ %q, %shift ]
  %r.below = phi i32 [ %top, %step ], [ %r, %shift ]
  %fits.below = phi i1 [ true, %step ], [ %fits, %shift ]
  %q.at = getelementptr i32, ptr %quotient, i32 %index
  %r.at = getelementptr i32, ptr %remainder, i32 %index
  %d.at = getelementptr i32, ptr %divisor, i32 %index
  %q = load i32, ptr %q.at
  %r = load i32, ptr %r.at
  %d = load i32, ptr %d.at
  %q.new = call i32 @llvm.fshl.i32(i32 %q, i32 %q.below, i32 1)
  %r.new = call i32 @llvm.fshl.i32(i32 %r, i32 %r.below, i32 1)
  store i32 %q.new, ptr %q.at
  store i32 %r.new, ptr %r.at
  %same = icmp eq i32 %r.new, %d
  %more = icmp ugt i32 %r.new, %d
  %fits = select i1 %same, i1 %fits.below, i1 %more
  %index.next = add i32 %index, 1
  %shifting = icmp ult i32 %index.next, %count
  br i1 %shifting, label %shift, label %decide
decide:
  br i1 %fits, label %take, label %next
take:
  %low = load i32, ptr %quotient
  %low.set = or i32 %low, 1
  store i32 %low.set, ptr %quotient
  br label %subtract
subtract:
  %place = phi i32 [ 0, %take ], [ %place.next, %subtract ]
  %borrow = phi i64 [ 0, %take ], [ %borrow.next, %subtract ]
  %from.at = getelementptr i32, ptr %remainder, i32 %place
  %away.at = getelementptr i32, ptr %divisor, i32 %place
  %from = load i32, ptr %from.at
  %away = load i32, ptr %away.at
  %from.wide = zext i32 %from to i64
  %away.wide = zext i32 %away to i64
  %partial = sub i64 %from.wide, %away.wide
  %difference = sub i64 %partial, %borrow
  %word = trunc i64 %difference to i32
  store i32 %word, ptr %from.at
  %borrow.next = lshr i64 %difference, 63
  %place.next = add i32 %place, 1
  %subtracting = icmp ult i32 %place.next, %count
  br i1 %subtracting, label %subtract, label %next
next:
  %left.next = sub i32 %left, 1
  %done = icmp eq i32 %left.next, 0
  br i1 %done, label %exit, label %step
exit:
  ret void
}
