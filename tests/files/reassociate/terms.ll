; flags: --passes reassociate --emit ir --remarks
define i32 @cancels(i32 %a, i32 %b) {
  %first = add i32 %a, 1
  %second = add i32 %b, 2
  %sum = add i32 %first, %second
  %rest = sub i32 %sum, %a
  ret i32 %rest
}

define i32 @stays(i32 %a, i32 %b, i32 %c) {
  %first = add nsw i32 %a, %b
  %sum = add nsw i32 %first, %c
  ret i32 %sum
}

define i32 @invariants(i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 1, %entry ], [ %next, %loop ]
  %part = xor i32 %x, %a
  %next = xor i32 %part, %b
  %more = icmp ne i32 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret i32 %x
}
