; flags: --passes 'tailcallelim' --emit ir --remarks
define i32 @f(i32 %n) {
entry:
  %done = icmp eq i32 %n, 0
  br i1 %done, label %exit, label %recurse
recurse:
  %less = sub i32 %n, 1
  %r = call i32 @f(i32 %less)
  %product = mul nsw i32 %r, %n
  br label %exit
exit:
  %result = phi i32 [ 1, %entry ], [ %product, %recurse ]
  ret i32 %result
}

define i32 @forwards(i32 %n) {
  %r = call i32 @f(i32 %n)
  ret i32 %r
}

declare i32 @g(ptr)

define i32 @lends_its_frame() {
  %slot = alloca i32
  %r = call i32 @g(ptr %slot)
  ret i32 %r
}
