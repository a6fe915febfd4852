; flags: --passes 'inline,gvn,inline<devirtualized>' --emit ir --remarks
define i32 @four() {
  ret i32 4
}

define i32 @stays() noinline {
  ret i32 5
}

define i32 @caller(ptr %slot, ptr %unknown) {
  store ptr @four, ptr %slot
  %target = load ptr, ptr %slot
  %a = call i32 %target()
  %b = call i32 %unknown()
  %c = call i32 @stays()
  ret i32 %a
}
