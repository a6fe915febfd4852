; flags: --passes 'gvn' --emit ir --remarks
; A load crosses a store only if `noalias` or the types keep them apart.
define i32 @restricted(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store i32 2, ptr %q, !tbaa !3
  %v = load i32, ptr %p, !tbaa !3
  ret i32 %v
}

define i32 @typed(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store i32 2, ptr %q, !tbaa !4
  %v = load i32, ptr %p, !tbaa !3
  ret i32 %v
}

define i32 @overlapping(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store i32 2, ptr %q, !tbaa !3
  %v = load i32, ptr %p, !tbaa !3
  ret i32 %v
}

define i32 @joined(i1 %c, ptr %p) {
entry:
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %p
  br label %join
else:
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"enum", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
