; flags: --passes 'indvars' --emit ir --remarks
declare void @use(i32)

define void @tooLate() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %next = add i32 %i, 1
  %fits = icmp ult i32 %next, 401
  br i1 %fits, label %body, label %fail
body:
  call void @use(i32 %i)
  %more = icmp ne i32 %next, 400
  br i1 %more, label %loop, label %exit
fail:
  call void @use(i32 -1)
  ret void
exit:
  ret void
}

define void @inLastTrip() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %next = add i32 %i, 1
  %fits = icmp ult i32 %next, 400
  br i1 %fits, label %body, label %fail
body:
  call void @use(i32 %i)
  %more = icmp ne i32 %next, 400
  br i1 %more, label %loop, label %exit
fail:
  call void @use(i32 -1)
  ret void
exit:
  ret void
}
