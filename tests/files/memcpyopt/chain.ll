; flags: --passes 'memcpyopt,dse' --emit ir --remarks
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @unchanged(ptr noalias %to, ptr %from) {
  %between = alloca [32 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %between, ptr %from, i64 32, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %between, i64 32, i1 false)
  ret void
}

define void @changed(ptr noalias %to, ptr %from) {
  %between = alloca [32 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %between, ptr %from, i64 32, i1 false)
  store i8 0, ptr %from
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %between, i64 32, i1 false)
  ret void
}
