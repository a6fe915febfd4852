; Averages two rows of pixels. C would do the arithmetic on ints.
define void @average(ptr %out, ptr %left, ptr %right, i64 %count) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %left.at = getelementptr i8, ptr %left, i64 %i
  %right.at = getelementptr i8, ptr %right, i64 %i
  %out.at = getelementptr i8, ptr %out, i64 %i
  %a = load i8, ptr %left.at
  %b = load i8, ptr %right.at
  %a.wide = zext i8 %a to i32
  %b.wide = zext i8 %b to i32
  %sum = add i32 %a.wide, %b.wide
  %rounded = add i32 %sum, 1
  %half = lshr i32 %rounded, 1
  %mean = trunc i32 %half to i8
  store i8 %mean, ptr %out.at
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %count
  br i1 %more, label %loop, label %done

done:
  ret void
}
