; flags: --passes 'mem2reg' --emit ir --remarks
; A slot that is only loaded and stored becomes a phi; one whose address escapes stays.
declare void @keep(ptr)

define i32 @f(i1 %c) {
entry:
  %x = alloca i32
  %kept = alloca i32
  store i32 1, ptr %x
  call void @keep(ptr %kept)
  br i1 %c, label %then, label %join
then:
  store i32 2, ptr %x
  br label %join
join:
  %v = load i32, ptr %x
  ret i32 %v
}
