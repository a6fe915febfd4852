; flags: --passes 'tail-duplicate<threshold=4>' --emit ir --remarks
; The product is hoisted, not copied; the sum folds in one copy.
declare void @use(i32)

define i32 @f(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @use(i32 0)
  br label %tail
right:
  br label %tail
tail:
  %v = phi i32 [ 0, %left ], [ %x, %right ]
  %square = mul i32 %x, %x
  %sum = add i32 %square, %v
  ret i32 %sum
}

define void @cycle(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @use(i32 1)
  br label %b
b:
  call void @use(i32 2)
  br label %a
}
