; flags: --target aarch64 --passes loop-reduce,dce --remarks
define void @copies(ptr %to, ptr %from, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr i32, ptr %to, i64 %i
  %source = getelementptr i32, ptr %from, i64 %i
  %value = load i32, ptr %source
  store i32 %value, ptr %place
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
