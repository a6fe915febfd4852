; flags: --passes 'function-attrs' --emit ir --remarks
@kept = global ptr null

define i32 @reads(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

define void @keeps(ptr %p) {
  store ptr %p, ptr @kept
  ret void
}
