; flags: --passes ipsccp --emit ir --remarks
define i32 @exact() {
  ret i32 42
}

define weak i32 @replaceable() {
  ret i32 42
}

define i32 @caller() {
  %a = call i32 @exact()
  %b = call i32 @replaceable()
  %sum = add i32 %a, %b
  ret i32 %sum
}

define i32 @jumps() {
  %a = musttail call i32 @exact()
  ret i32 %a
}
