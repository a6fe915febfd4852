; flags: --passes 'dse' --emit ir --remarks
define void @unchanged(ptr %p, ptr noalias %q) {
  %old = load i32, ptr %p
  store i32 1, ptr %q
  store i32 %old, ptr %p
  ret void
}

define void @perhapsChanged(ptr %p, ptr %q) {
  %old = load i32, ptr %p
  store i32 1, ptr %q
  store i32 %old, ptr %p
  ret void
}
