; flags: --passes 'licm' --emit ir --remarks
declare i64 @length(ptr) nounwind willreturn memory(argmem: read)

define void @apart(ptr %s, ptr noalias %out) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr i8, ptr %out, i64 %i
  store i8 1, ptr %cell
  %next = add i64 %i, 1
  %length = call i64 @length(ptr %s)
  %more = icmp ult i64 %next, %length
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @overlapping(ptr %s, ptr %out) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr i8, ptr %out, i64 %i
  store i8 1, ptr %cell
  %next = add i64 %i, 1
  %length = call i64 @length(ptr %s)
  %more = icmp ult i64 %next, %length
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
