; flags: --passes 'reg2mem' --emit ir --remarks
; An invoke's result is stored on its normal edge, before the phi's own store.
declare i32 @g()
declare i32 @personality(...)

define i32 @f() personality ptr @personality {
entry:
  %r = invoke i32 @g() to label %join unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  br label %join
join:
  %v = phi i32 [ %r, %entry ], [ 0, %pad ]
  ret i32 %v
}
