; flags: --target aarch64 -O1
; The argument is extended before the loop. The element, which changes, is extended in it.
define i64 @skip_greater(ptr %bytes, i8 %limit) {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr i8, ptr %bytes, i64 %index
  %byte = load i8, ptr %place
  %next = add i64 %index, 1
  %greater = icmp sgt i8 %byte, %limit
  br i1 %greater, label %loop, label %done
done:
  ret i64 %index
}

; One constant serves both.
define i32 @mask_twice(i32 %a, i32 %b) {
  %first = xor i32 %a, 305419896
  %second = add i32 %b, 305419896
  %product = mul i32 %first, %second
  ret i32 %product
}
