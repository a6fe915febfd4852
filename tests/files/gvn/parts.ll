; flags: --passes 'gvn' --emit ir --remarks
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define i16 @withinStore(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %at = getelementptr i8, ptr %p, i64 2
  %part = load i16, ptr %at
  ret i16 %part
}

define i16 @pastStore(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %at = getelementptr i8, ptr %p, i64 3
  %part = load i16, ptr %at
  ret i16 %part
}

define i16 @withinFill(ptr %p, i32 %x) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 8, i1 false)
  %at = getelementptr i8, ptr %p, i64 6
  %part = load i16, ptr %at
  ret i16 %part
}

define i16 @pastFill(ptr %p, i32 %x) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 8, i1 false)
  %at = getelementptr i8, ptr %p, i64 7
  %part = load i16, ptr %at
  ret i16 %part
}
