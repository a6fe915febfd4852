; flags: --passes argpromotion --emit ir --remarks
declare void @anything()

define internal i32 @sum(ptr %pair) {
  %a = load i32, ptr %pair
  %second = getelementptr i8, ptr %pair, i64 4
  %b = load i32, ptr %second
  call void @anything()
  %r = add i32 %a, %b
  ret i32 %r
}

define internal i32 @hands_on(ptr %p) {
  %r = call i32 @sum(ptr %p)
  ret i32 %r
}

define internal i32 @after_a_call(ptr %p) {
  call void @anything()
  %v = load i32, ptr %p
  ret i32 %v
}

define internal i32 @sometimes(i1 %c, ptr %may_be_null, ptr align 4 dereferenceable(4) %valid) {
  br i1 %c, label %reads, label %done
reads:
  %v = load i32, ptr %may_be_null
  %w = load i32, ptr %valid
  %r = add i32 %v, %w
  ret i32 %r
done:
  ret i32 0
}

define void @caller(ptr %p, i1 %c, ptr %q) {
  call i32 @hands_on(ptr %p)
  call i32 @after_a_call(ptr %p)
  call i32 @sometimes(i1 %c, ptr %q, ptr %p)
  ret void
}
