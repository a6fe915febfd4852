; flags: --passes 'gvn' --emit ir --remarks
declare i64 @length(ptr) memory(argmem: read)

define i64 @apart(ptr %s, ptr noalias %other) {
  %first = call i64 @length(ptr %s)
  store i8 0, ptr %other
  %second = call i64 @length(ptr %s)
  %sum = add i64 %first, %second
  ret i64 %sum
}

define i64 @overlapping(ptr %s, ptr %other) {
  %first = call i64 @length(ptr %s)
  store i8 0, ptr %other
  %second = call i64 @length(ptr %s)
  %sum = add i64 %first, %second
  ret i64 %sum
}
