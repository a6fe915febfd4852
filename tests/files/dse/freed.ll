; flags: --passes 'dse' --emit ir --remarks
declare void @free(ptr)

define void @own(ptr %p, ptr %q, i64 %i) {
  %cell = getelementptr i32, ptr %p, i64 %i
  store i32 1, ptr %cell
  call void @free(ptr %p)
  ret void
}

define void @other(ptr %p, ptr %q, i64 %i) {
  %cell = getelementptr i32, ptr %p, i64 %i
  store i32 1, ptr %cell
  call void @free(ptr %q)
  ret void
}
