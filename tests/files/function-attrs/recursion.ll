; flags: --passes function-attrs --emit ir --remarks
declare noalias ptr @allocate(i64)
@kept = global ptr null

define i32 @counts(ptr %p, i32 %n) {
  %v = load i32, ptr %p
  %r = call i32 @counts(ptr %p, i32 %v)
  ret i32 %r
}

; It writes through its second parameter, by way of the first.
define void @swaps(ptr %p, ptr %q) {
  store i32 0, ptr %p
  call void @swaps(ptr %q, ptr %p)
  ret void
}

define ptr @wraps() {
  %p = call ptr @allocate(i64 4)
  ret ptr %p
}

define ptr @remembers() {
  %p = call ptr @allocate(i64 4)
  store ptr %p, ptr @kept
  ret ptr %p
}
