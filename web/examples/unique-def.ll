target triple = "nvptx64-nvidia-cuda"

@cache = addrspace(3) global i32 poison

; Thread 0 reads shared memory, the rest global.
define ptx_kernel void @fetch(ptr %in, ptr %out) {
entry:
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %to = getelementptr i32, ptr %out, i32 %id
  %first = icmp eq i32 %id, 0
  br i1 %first, label %near, label %far

near:
  %shared = addrspacecast ptr addrspace(3) @cache to ptr
  store i32 42, ptr %shared
  br label %join

far:
  %global = getelementptr i32, ptr %in, i32 %id
  br label %join

join:
  %from = phi ptr [ %shared, %near ], [ %global, %far ]
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
