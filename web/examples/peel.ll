; Prints n stars, with commas between them.
define void @stars(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %star ]
  %first = phi i1 [ true, %entry ], [ false, %star ]
  br i1 %first, label %star, label %comma

comma:
  call i32 @putchar(i32 44)
  br label %star

star:
  call i32 @putchar(i32 42)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}

declare i32 @putchar(i32)
