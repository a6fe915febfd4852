; flags: --target ptx -O0 --enable share-addresses
; A thread's place in its block is small, so adding 8 to it cannot wrap.
define i32 @rows(ptr addrspace(3) %tile) {
  %row = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %below = add i32 %row, 8
  %row.wide = zext i32 %row to i64
  %below.wide = zext i32 %below to i64
  %first = getelementptr [33 x i32], ptr addrspace(3) %tile, i64 %row.wide
  %second = getelementptr [33 x i32], ptr addrspace(3) %tile, i64 %below.wide
  %value = load i32, ptr addrspace(3) %first
  store i32 %value, ptr addrspace(3) %second
  ret i32 %value
}

; Any other row may.
define i32 @anyRows(ptr addrspace(3) %tile, i32 %row) {
  %below = add i32 %row, 8
  %row.wide = zext i32 %row to i64
  %below.wide = zext i32 %below to i64
  %first = getelementptr [33 x i32], ptr addrspace(3) %tile, i64 %row.wide
  %second = getelementptr [33 x i32], ptr addrspace(3) %tile, i64 %below.wide
  %value = load i32, ptr addrspace(3) %first
  store i32 %value, ptr addrspace(3) %second
  ret i32 %value
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.y()
