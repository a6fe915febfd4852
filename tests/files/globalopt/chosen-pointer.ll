; flags: --passes globalopt --emit ir --remarks
; The store may be to the other object, so it stays though nothing reads @maybe.
@maybe = internal global i32 0

define void @writes(i1 %c, ptr %other) {
  %p = select i1 %c, ptr @maybe, ptr %other
  store i32 1, ptr %p
  ret void
}
