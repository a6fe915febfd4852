; flags: --passes 'dse' --emit ir --remarks
; The first store is overwritten unseen; the second may be read through %q.
define i32 @f(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %p
  %v = load i32, ptr %q
  store i32 3, ptr %p
  ret i32 %v
}
