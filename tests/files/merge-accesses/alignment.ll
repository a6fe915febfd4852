; flags: --target ptx -O0 --enable merge-accesses
; The load is aligned for four lanes, the first store for two at a time, and the last for none.
define void @aligned(ptr addrspace(1) %from, ptr addrspace(3) %to, ptr addrspace(1) %other) {
  %lanes = load <4 x float>, ptr addrspace(1) %from, align 16
  store <4 x float> %lanes, ptr addrspace(3) %to, align 8
  store <2 x i32> <i32 1, i32 2>, ptr addrspace(1) %other, align 4
  ret void
}

; The store between the loads may change what the second one reads.
define i32 @parted(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %first = load i32, ptr addrspace(1) %p, align 8
  store i32 %first, ptr addrspace(1) %q
  %next = getelementptr i32, ptr addrspace(1) %p, i32 1
  %second = load i32, ptr addrspace(1) %next
  ret i32 %second
}
