; flags: --target ptx -O0 --enable coalesce --enable resolve-spaces --enable propagate --remarks
@tile = internal addrspace(3) global [8 x i32] poison

; The pointer stays shared round the loop, is compared as it is, and is made generic again where it is stored. A choice
; between two spaces stays generic.
define ptx_kernel void @walk(ptr %out, i1 %which) {
entry:
  %start = addrspacecast ptr addrspace(3) @tile to ptr
  %end = getelementptr i32, ptr %start, i64 8
  br label %loop
loop:
  %cell = phi ptr [ %start, %entry ], [ %next, %loop ]
  store i32 0, ptr %cell
  %next = getelementptr i32, ptr %cell, i64 1
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  %either = select i1 %which, ptr %out, ptr %start
  store ptr %next, ptr %either
  ret void
}
