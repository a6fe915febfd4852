; flags: --passes 'inline,globaldce' --emit ir --remarks
; A call that inlining makes direct is inlined in its turn.
define internal i32 @apply(ptr %function, i32 %x) {
  %r = call i32 %function(i32 %x)
  ret i32 %r
}

define internal i32 @double(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

define i32 @f(i32 %x) {
  %r = call i32 @apply(ptr @double, i32 %x)
  ret i32 %r
}
