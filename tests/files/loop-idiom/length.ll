; flags: --passes 'loop-idiom' --emit ir --remarks
define i64 @hosted(ptr %s) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %s, i64 %i
  %letter = load i8, ptr %at
  %next = add i64 %i, 1
  %isEnd = icmp eq i8 %letter, 0
  br i1 %isEnd, label %exit, label %loop
exit:
  ret i64 %i
}

define i64 @freestanding(ptr %s) "no-builtins" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %s, i64 %i
  %letter = load i8, ptr %at
  %next = add i64 %i, 1
  %isEnd = icmp eq i8 %letter, 0
  br i1 %isEnd, label %exit, label %loop
exit:
  ret i64 %i
}
