; flags: --passes lower-constant-intrinsics --emit ir --remarks
@weak = weak global [8 x i8] zeroinitializer

declare void @use(i64, i64, i64, i64)
declare void @never()
declare ptr @malloc(i64) allocsize(0)
declare ptr @__memcpy_chk(ptr, ptr, i64, i64)
declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1, i1)
declare i1 @llvm.is.constant.i64(i64)

define void @sizes(i1 %which, i64 %bytes) {
  %small = alloca [4 x i8]
  %large = alloca [9 x i8]
  %either = select i1 %which, ptr %small, ptr %large
  %most = call i64 @llvm.objectsize.i64.p0(ptr %either, i1 false, i1 true, i1 false)
  %least = call i64 @llvm.objectsize.i64.p0(ptr %either, i1 true, i1 true, i1 false)
  %replaceable = call i64 @llvm.objectsize.i64.p0(ptr @weak, i1 false, i1 true, i1 false)
  %block = call ptr @malloc(i64 %bytes)
  %computed = call i64 @llvm.objectsize.i64.p0(ptr %block, i1 false, i1 true, i1 true)
  call void @use(i64 %most, i64 %least, i64 %replaceable, i64 %computed)
  call ptr @__memcpy_chk(ptr %either, ptr @weak, i64 4, i64 %most)
  call ptr @__memcpy_chk(ptr %either, ptr @weak, i64 %bytes, i64 %most)
  ret void
}

define void @constancy(i64 %value) {
  %known = call i1 @llvm.is.constant.i64(i64 %value)
  br i1 %known, label %dead, label %done
dead:
  call void @never()
  br label %done
done:
  ret void
}
