; flags: --passes 'instcombine' --emit ir --remarks
; One scaled index for each step, and the constants last.
define ptr @f(ptr %p, i64 %i, i32 %j) {
  %k = add nsw i32 %j, 2
  %q = getelementptr { i64, [10 x i32] }, ptr %p, i64 %i, i32 1, i32 %k
  ret ptr %q
}
