define i32 @digits(i32 %start) {
entry:
  br label %test

test:
  %n = phi i32 [ %start, %entry ], [ %rest, %body ]
  %count = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ne i32 %n, 0
  br i1 %more, label %body, label %done

body:
  %rest = udiv i32 %n, 10
  %next = add i32 %count, 1
  br label %test

done:
  ret i32 %count
}
