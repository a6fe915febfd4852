; flags: --target ptx -O0 --enable duplicate-tails --remarks
; The threads must be together at the barrier, so its block is not copied.
define void @barrier(i1 %which, ptr addrspace(1) %p) {
entry:
  br i1 %which, label %left, label %right
left:
  store i32 1, ptr addrspace(1) %p
  br label %join
right:
  store i32 2, ptr addrspace(1) %p
  br label %join
join:
  call void @llvm.nvvm.barrier0()
  ret void
}

declare void @llvm.nvvm.barrier0()
