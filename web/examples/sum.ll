define i32 @sum(ptr %values, i64 %count) {
entry:
  %total = alloca i32
  %i = alloca i64
  store i32 0, ptr %total
  store i64 0, ptr %i
  br label %test

test:
  %index = load i64, ptr %i
  %more = icmp ult i64 %index, %count
  br i1 %more, label %body, label %done

body:
  %at = getelementptr i32, ptr %values, i64 %index
  %value = load i32, ptr %at
  %old = load i32, ptr %total
  %new = add i32 %old, %value
  store i32 %new, ptr %total
  %next = add i64 %index, 1
  store i64 %next, ptr %i
  br label %test

done:
  %result = load i32, ptr %total
  ret i32 %result
}
