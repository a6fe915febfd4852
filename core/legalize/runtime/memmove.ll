; C's `memmove`, which serves for `memcpy` too.
define ptr @__passlens_memmove(ptr %to, ptr %from, i64 %count) nounwind {
entry:
  %backward = icmp ugt ptr %to, %from
  %empty = icmp eq i64 %count, 0
  br i1 %empty, label %exit, label %step
step:
  %done = phi i64 [ 0, %entry ], [ %done.next, %step ]
  %done.next = add i64 %done, 1
  %mirrored = sub i64 %count, %done.next
  %index = select i1 %backward, i64 %mirrored, i64 %done
  %source = getelementptr i8, ptr %from, i64 %index
  %target = getelementptr i8, ptr %to, i64 %index
  %byte = load i8, ptr %source
  store i8 %byte, ptr %target
  %more = icmp ult i64 %done.next, %count
  br i1 %more, label %step, label %exit
exit:
  ret ptr %to
}
