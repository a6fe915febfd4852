; flags: --passes 'loop-idiom' --emit ir --remarks
define void @readsAhead(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %from = getelementptr i32, ptr %p, i64 %next
  %to = getelementptr i32, ptr %p, i64 %i
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @readsBehind(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %from = getelementptr i32, ptr %p, i64 %i
  %to = getelementptr i32, ptr %p, i64 %next
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
