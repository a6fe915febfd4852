define i32 @times_fourth_power(i32 %start, i32 %x) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = phi i32 [ %start, %entry ], [ %product, %loop ]
  %product = mul i32 %p, %x
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done

done:
  ret i32 %product
}
