; flags: --target armv7 -O2
@table = dso_local global [64 x i32] zeroinitializer

define i32 @element(ptr %base, i32 %index) {
  %address = getelementptr inbounds { i32, i32 }, ptr %base, i32 %index, i32 1
  %value = load i32, ptr %address
  ret i32 %value
}

define i32 @widening_load(ptr %address) {
  %byte = load i8, ptr %address
  %wide = sext i8 %byte to i32
  ret i32 %wide
}

define void @increment(i32 %index) {
  %address = getelementptr inbounds [64 x i32], ptr @table, i32 0, i32 %index
  %old = load i32, ptr %address
  %new = add i32 %old, 3
  store i32 %new, ptr %address
  ret void
}

define void @copy(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %to, ptr align 4 %from, i32 24, i1 false)
  ret void
}
