; flags: --target aarch64 -O1
define i32 @count_if_both(i32 %count, i32 %a, i32 %b) {
  %positive = icmp sgt i32 %a, 0
  %small = icmp ult i32 %b, 17
  %both = and i1 %positive, %small
  %step = zext i1 %both to i32
  %sum = add i32 %count, %step
  ret i32 %sum
}

define i32 @times_45(i32 %x) {
  %product = mul i32 %x, 45
  ret i32 %product
}
