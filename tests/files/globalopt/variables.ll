; flags: --passes globalopt --emit ir --remarks
@never_written = internal global i32 7
@same_value = internal global i32 7
@never_read = internal global [4 x i32] zeroinitializer
@counted = internal global i32 0
@lent = internal global i32 7
@watched = internal global i32 7
@exported = global i32 7
@hook = internal global ptr null

declare void @borrow(ptr)
declare void @handler()

define void @writes(i32 %x, i64 %i) {
  store i32 7, ptr @same_value
  %twice = shl i32 %x, 1
  %p = getelementptr i32, ptr @never_read, i64 %i
  store i32 %twice, ptr %p
  store i32 %x, ptr @counted
  call void @borrow(ptr @lent)
  store ptr @handler, ptr @hook
  ret void
}

define void @reads(ptr %out) {
  %a = load i32, ptr @never_written
  store volatile i32 %a, ptr %out
  %b = load i32, ptr @same_value
  store volatile i32 %b, ptr %out
  %c = load i32, ptr @counted
  %d = load i32, ptr @lent
  %e = load volatile i32, ptr @watched
  %f = load i32, ptr @exported
  %target = load ptr, ptr @hook
  %unset = icmp eq ptr %target, null
  call void %target()
  ret void
}
