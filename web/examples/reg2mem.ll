define i32 @gcd(i32 %x, i32 %y) {
entry:
  br label %test

test:
  %a = phi i32 [ %x, %entry ], [ %b, %step ]
  %b = phi i32 [ %y, %entry ], [ %rest, %step ]
  %stop = icmp eq i32 %b, 0
  br i1 %stop, label %done, label %step

step:
  %rest = urem i32 %a, %b
  br label %test

done:
  ret i32 %a
}
