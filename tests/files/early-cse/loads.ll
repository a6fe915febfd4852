; flags: --passes early-cse --emit ir --remarks
define i32 @f(ptr %p, ptr %q, i32 %x) {
  %first = load i32, ptr %p
  %again = load i32, ptr %p
  %sum = add nsw i32 %first, %x
  %same = add i32 %x, %again
  store i32 %sum, ptr %q
  %stored = load i32, ptr %q
  %changed = load i32, ptr %p
  %both = mul i32 %same, %stored
  %all = mul i32 %both, %changed
  ret i32 %all
}
