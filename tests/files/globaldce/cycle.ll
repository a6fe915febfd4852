; flags: --passes 'globaldce' --emit ir --remarks
@table = global ptr @needed

define internal void @needed() {
  ret void
}

define internal void @calls_itself() {
  call void @calls_itself()
  ret void
}
