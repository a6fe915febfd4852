; Compares and exchanges a byte by way of the word around it, and gives the byte that was there.
define i8 @__passlens_exchange_byte(ptr %place, i8 %expected, i8 %replacement) nounwind {
entry:
  %address = ptrtoint ptr %place to i32
  %position = and i32 %address, 3
  %shift = shl i32 %position, 3
  %word = call ptr @llvm.ptrmask.p0.i64(ptr %place, i64 -4)
  %change = xor i8 %expected, %replacement
  %change.wide = zext i8 %change to i32
  %flipped = shl i32 %change.wide, %shift
  %first = load atomic i32, ptr %word seq_cst, align 4
  br label %look
look:
  %seen = phi i32 [ %first, %entry ], [ %found, %try ]
  %lowered = lshr i32 %seen, %shift
  %result = trunc i32 %lowered to i8
  %same = icmp eq i8 %result, %expected
  br i1 %same, label %try, label %exit
try:
  %wanted = xor i32 %seen, %flipped
  %outcome = cmpxchg ptr %word, i32 %seen, i32 %wanted seq_cst seq_cst
  %found = extractvalue { i32, i1 } %outcome, 0
  %done = extractvalue { i32, i1 } %outcome, 1
  br i1 %done, label %exit, label %look
exit:
  ret i8 %result
}
