; flags: --passes 'memcpyopt' --emit ir --remarks
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @build(ptr captures(none))

define void @returns(ptr noalias sret([32 x i8]) %result) {
  %built = alloca [32 x i8]
  call void @build(ptr %built) nounwind willreturn
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %built, i64 32, i1 false)
  ret void
}

define void @mayUnwind(ptr noalias sret([32 x i8]) %result) {
  %built = alloca [32 x i8]
  call void @build(ptr %built)
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %built, i64 32, i1 false)
  ret void
}
