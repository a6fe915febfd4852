; A thread reads from shared memory or from global memory, through one pointer. `duplicate-tails` copies the last block
; into both arms, and `unique-def` gives each copy of %source and %scale a register of its own. The load then names its
; space, and the factor becomes an immediate. With `unique-def` off, both loads stay generic.
target triple = "nvptx64-nvidia-cuda"

@near = internal addrspace(3) global [32 x i32] poison, align 4

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.bar.warp.sync(i32)

define ptx_kernel void @near_or_far(ptr %far, ptr %out, ptr %misses) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %result = getelementptr i32, ptr %out, i32 %thread
  %is.near = icmp ult i32 %thread, 32
  br i1 %is.near, label %hit, label %miss

hit:
  %slot = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @near to ptr), i32 %thread
  store i32 %thread, ptr %slot
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  %other = xor i32 %thread, 1
  %neighbour = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @near to ptr), i32 %other
  br label %join

miss:
  %count = atomicrmw add ptr %misses, i32 1 monotonic
  %remote = getelementptr i32, ptr %far, i32 %thread
  br label %join

join:
  %source = phi ptr [ %neighbour, %hit ], [ %remote, %miss ]
  %scale = phi i32 [ 3, %hit ], [ 5, %miss ]
  %value = load i32, ptr %source
  %scaled = mul i32 %value, %scale
  store i32 %scaled, ptr %result
  ret void
}
