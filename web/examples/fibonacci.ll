define i64 @fibonacci(i32 %n) {
entry:
  br label %loop

loop:
  %a = phi i64 [ 0, %entry ], [ %b, %loop ]
  %b = phi i64 [ 1, %entry ], [ %sum, %loop ]
  %left = phi i32 [ %n, %entry ], [ %fewer, %loop ]
  %sum = add i64 %a, %b
  %fewer = sub i32 %left, 1
  %again = icmp sgt i32 %left, 0
  br i1 %again, label %loop, label %done

done:
  ret i64 %a
}
