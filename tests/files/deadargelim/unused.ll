; flags: --passes deadargelim --emit ir --remarks
declare void @use(i32)
declare i32 @personality(...)

define internal noundef i32 @walks(i32 noundef %depth, i32 signext returned %x) {
  call void @use(i32 %x)
  %deeper = add i32 %depth, 1
  %r = call i32 @walks(i32 %deeper, i32 signext %x)
  ret i32 %r
}

define internal i32 @needed(i32 %x) {
  ret i32 %x
}

define internal void @variadic(i32 %unused, ...) {
  ret void
}

define void @exported(i32 %unused) {
  ret void
}

define i32 @caller(i32 %a) personality ptr @personality {
  %square = mul i32 %a, %a
  %ignored = invoke noundef i32 @walks(i32 %square, i32 signext %a) to label %next unwind label %pad
next:
  call void (i32, ...) @variadic(i32 1)
  call void @exported(i32 1)
  %r = call i32 @needed(i32 %a)
  ret i32 %r
pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
}
