; flags: --passes inline --emit ir --remarks
declare void @log(i32, i32, i32, i32, i32, i32)

define i32 @callee(i32 %mode) {
  %quiet = icmp eq i32 %mode, 0
  br i1 %quiet, label %done, label %loud
loud:
  call void @log(i32 1, i32 2, i32 3, i32 4, i32 5, i32 6)
  call void @log(i32 1, i32 2, i32 3, i32 4, i32 5, i32 6)
  call void @log(i32 1, i32 2, i32 3, i32 4, i32 5, i32 6)
  call void @log(i32 1, i32 2, i32 3, i32 4, i32 5, i32 6)
  call void @log(i32 1, i32 2, i32 3, i32 4, i32 5, i32 6)
  br label %done
done:
  ret i32 %mode
}

define i32 @caller() {
  %cheap = call i32 @callee(i32 0)
  %dear = call i32 @callee(i32 1)
  ret i32 %cheap
}
