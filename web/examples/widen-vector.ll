define void @double(ptr %point) {
entry:
  %p = load <3 x i32>, ptr %point, align 4
  %q = add <3 x i32> %p, %p
  store <3 x i32> %q, ptr %point, align 4
  ret void
}
