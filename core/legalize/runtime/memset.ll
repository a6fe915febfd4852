; C's `memset`.
define ptr @__passlens_memset(ptr %to, i32 %value, i64 %count) nounwind {
entry:
  %byte = trunc i32 %value to i8
  %empty = icmp eq i64 %count, 0
  br i1 %empty, label %exit, label %step
step:
  %done = phi i64 [ 0, %entry ], [ %done.next, %step ]
  %done.next = add i64 %done, 1
  %target = getelementptr i8, ptr %to, i64 %done
  store i8 %byte, ptr %target
  %more = icmp ult i64 %done.next, %count
  br i1 %more, label %step, label %exit
exit:
  ret ptr %to
}
