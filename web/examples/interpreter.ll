define i32 @evaluate(ptr %code, i32 %input) {
entry:
  br label %fetch

fetch:
  %pc = phi ptr [ %code, %entry ], [ %after, %next ]
  %x = phi i32 [ %input, %entry ], [ %y, %next ]
  %op = load i8, ptr %pc
  switch i8 %op, label %halt [
    i8 0, label %next
    i8 1, label %double
    i8 2, label %square
    i8 3, label %negate
    i8 4, label %show
  ]

double:
  %doubled = add i32 %x, %x
  br label %next

square:
  %squared = mul i32 %x, %x
  br label %next

negate:
  %negated = sub i32 0, %x
  br label %next

show:
  call void @print(i32 %x)
  br label %next

next:
  %y = phi i32 [ %x, %fetch ], [ %doubled, %double ],
               [ %squared, %square ], [ %negated, %negate ],
               [ %x, %show ]
  %after = getelementptr i8, ptr %pc, i64 1
  br label %fetch

halt:
  ret i32 %x
}

declare void @print(i32)
