; flags: --passes 'inline' --emit ir --remarks
; The callee's call comes to unwind to the caller's pad, and its `byval` argument is copied.
declare void @may_throw(ptr)
declare i32 @personality(...)

define void @callee(ptr byval(i64) %p) {
  call void @may_throw(ptr %p)
  ret void
}

define i32 @caller(ptr %p) personality ptr @personality {
entry:
  invoke void @callee(ptr byval(i64) %p) to label %done unwind label %pad
done:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret i32 1
}
