define i32 @combine(i32 %n, i1 %adds) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 1, %entry ], [ %next, %latch ]
  %a = phi i32 [ 1, %entry ], [ %b, %latch ]
  br i1 %adds, label %plus, label %times

plus:
  %sum = add i32 %a, %i
  br label %latch

times:
  %product = mul i32 %a, %i
  br label %latch

latch:
  %b = phi i32 [ %sum, %plus ], [ %product, %times ]
  %next = add i32 %i, 1
  %more = icmp sle i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %b
}
