; flags: --passes 'sroa,instcombine' --emit ir --remarks
; Fields follow a memset and a memcpy into registers; a variable index keeps an array in memory.
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define i32 @fields(i32 %x) {
  %a = alloca { i32, i32 }
  %b = alloca { i32, i32 }
  call void @llvm.memset.p0.i64(ptr %a, i8 1, i64 8, i1 false)
  store i32 %x, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 8, i1 false)
  %second = getelementptr { i32, i32 }, ptr %b, i32 0, i32 1
  %u = load i32, ptr %b
  %v = load i32, ptr %second
  %sum = add i32 %u, %v
  ret i32 %sum
}

define i32 @indexed(i64 %i) {
  %a = alloca [2 x i32]
  store i64 7, ptr %a
  %cell = getelementptr i32, ptr %a, i64 %i
  %v = load i32, ptr %cell
  ret i32 %v
}
