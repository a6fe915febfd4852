define i32 @scale(i32 %x) {
entry:
  %zero = sub i32 %x, %x
  %never = icmp ne i32 %zero, 0
  br i1 %never, label %slow, label %fast

slow:
  %quotient = sdiv i32 1000, %x
  br label %done

fast:
  %same = add i32 %x, %zero
  %product = mul i32 %same, 8
  br label %done

done:
  %result = phi i32 [ %quotient, %slow ], [ %product, %fast ]
  ret i32 %result
}
