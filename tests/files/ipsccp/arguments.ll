; flags: --passes ipsccp --emit ir --remarks
@table = global i32 0
@taken = global ptr @tabled

define internal i32 @same(i32 %x, i32 %k) {
  %deeper = call i32 @same(i32 1, i32 %k)
  %half = sdiv i32 %k, 2
  %r = call i32 @below(i32 %half)
  %sum = add i32 %r, %x
  ret i32 %sum
}

define internal i32 @below(i32 %n) {
  %r = mul i32 %n, 3
  ret i32 %r
}

define internal i32 @differs(i32 %k) {
  ret i32 %k
}

define internal i32 @tabled(i32 %k) {
  ret i32 %k
}

define internal void @writes(ptr %p) memory(argmem: write) {
  store i32 1, ptr %p
  ret void
}

define internal void @copies(ptr byval(i32) %p) {
  store i32 1, ptr %p
  ret void
}

define void @caller(i32 %x) {
  call i32 @same(i32 %x, i32 8)
  call i32 @differs(i32 1)
  call i32 @differs(i32 2)
  call i32 @tabled(i32 1)
  call void @writes(ptr @table)
  call void @copies(ptr byval(i32) @table)
  ret void
}
