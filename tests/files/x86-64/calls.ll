; flags: --target x86-64 -O2
declare dso_local i32 @other(i32)

define i32 @tail_call(i32 %x) {
  %next = add i32 %x, 1
  %result = tail call i32 @other(i32 %next)
  ret i32 %result
}

define i32 @live_across(i32 %x) {
  %result = call i32 @other(i32 %x)
  %sum = add i32 %result, %x
  ret i32 %sum
}
