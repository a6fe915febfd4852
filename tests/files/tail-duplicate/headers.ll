; flags: --passes 'tail-duplicate' --emit ir --remarks
declare i32 @fetch()

define void @dispatches() {
entry:
  br label %next
next:
  %code = call i32 @fetch()
  switch i32 %code, label %exit [ i32 0, label %step ]
step:
  br label %next
exit:
  ret void
}

define void @tests() {
entry:
  br label %next
next:
  %code = call i32 @fetch()
  %more = icmp eq i32 %code, 0
  br i1 %more, label %step, label %exit
step:
  br label %next
exit:
  ret void
}
