; flags: --passes 'loop-peel<count=1>' --emit ir --remarks
declare token @llvm.call.preallocated.setup(i32)
declare void @llvm.call.preallocated.teardown(token)
declare void @use(i32)
@label = global ptr blockaddress(@address, %loop)

define void @address(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @token(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %t = call token @llvm.call.preallocated.setup(i32 0)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  call void @llvm.call.preallocated.teardown(token %t)
  ret void
}

; A bundle is no obstacle, and its operands follow the copy.
define void @bundle(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 1) [ "deopt"(i32 %i) ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
