; flags: --passes instcombine,simplifycfg,dce --emit ir --remarks
declare ptr @_Znwm(i64) nobuiltin
declare void @_ZdlPv(ptr) nobuiltin
declare i32 @personality(...)

define void @expression() personality ptr @personality {
  %p = invoke ptr @_Znwm(i64 4) builtin to label %given unwind label %pad
given:
  store i32 1, ptr %p
  call void @_ZdlPv(ptr %p) builtin
  ret void
pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
}

define void @called_by_name() {
  %p = call ptr @_Znwm(i64 4)
  call void @_ZdlPv(ptr %p)
  ret void
}
