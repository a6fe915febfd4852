; flags: --passes gvn,dce --emit ir
define void @running_sum(ptr %cells, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr i32, ptr %cells, i64 %i
  %before = load i32, ptr %place
  %neighbour = getelementptr i8, ptr %place, i64 4
  %own = load i32, ptr %neighbour
  %sum = add i32 %before, %own
  store i32 %sum, ptr %neighbour
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
