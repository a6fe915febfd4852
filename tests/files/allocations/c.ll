; flags: --passes instcombine --emit ir --remarks
declare ptr @malloc(i64)
declare void @free(ptr)

define i1 @unread(i32 %x) {
  %p = call ptr @malloc(i64 8)
  %failed = icmp eq ptr %p, null
  %second = getelementptr i8, ptr %p, i64 4
  store i32 %x, ptr %second
  call void @free(ptr %p)
  ret i1 %failed
}

define void @escapes(ptr %out) {
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr %out
  ret void
}

define i1 @cannot_succeed() {
  %p = call ptr @malloc(i64 -1)
  %failed = icmp eq ptr %p, null
  ret i1 %failed
}

define ptr @cleared(i64 %n) {
  %p = call ptr @malloc(i64 %n)
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  ret ptr %p
}

define ptr @written_first(i64 %n) {
  %p = call ptr @malloc(i64 %n)
  store i8 1, ptr %p
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  ret ptr %p
}
