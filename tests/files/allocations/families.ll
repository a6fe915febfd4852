; flags: --passes instcombine --emit ir --remarks
declare ptr @__rust_alloc(i64, i64) allockind("alloc,uninitialized") "alloc-family"="__rust_alloc"
declare void @__rust_dealloc(ptr allocptr, i64, i64) allockind("free") "alloc-family"="__rust_alloc"
declare void @pool_free(ptr allocptr) allockind("free") "alloc-family"="pool"

define void @own_family() {
  %p = call ptr @__rust_alloc(i64 4, i64 4)
  call void @__rust_dealloc(ptr %p, i64 4, i64 4)
  ret void
}

define void @other_family() {
  %p = call ptr @__rust_alloc(i64 4, i64 4)
  call void @pool_free(ptr %p)
  ret void
}
