; flags: --passes 'inline' --emit ir --remarks
define weak i32 @replaceable() {
  ret i32 1
}

define i32 @f() {
  %a = call i32 @replaceable()
  %b = call i32 @f()
  ret i32 %a
}
