; flags: --target ptx -O0 --enable coalesce --enable unique-def --enable propagate --remarks
; Both arms of the first test set the result to 5, so their predecessor does.
define i32 @merged(i1 %outer, i1 %inner, ptr addrspace(1) %p) {
entry:
  br i1 %outer, label %test, label %join
test:
  br i1 %inner, label %left, label %right
left:
  store i32 1, ptr addrspace(1) %p
  br label %join
right:
  store i32 2, ptr addrspace(1) %p
  br label %join
join:
  %result = phi i32 [ 5, %left ], [ 5, %right ], [ 6, %entry ]
  ret i32 %result
}

; One arm still reads the old value.
define void @read_first(i1 %which, ptr addrspace(1) %p) {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ 5, %left ], [ 5, %right ]
  br i1 %which, label %left, label %right
left:
  store i32 %state, ptr addrspace(1) %p
  br label %loop
right:
  br label %loop
}

; The branch itself reads the register.
define void @branch_reads() {
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %left ], [ false, %right ]
  br i1 %first, label %left, label %right
left:
  br label %loop
right:
  br label %loop
}
