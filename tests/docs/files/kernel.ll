; What FILE stands for in a command for a GPU.
define ptx_kernel void @nothing() {
  ret void
}
