; flags: --passes sroa --emit ir --remarks
declare void @keep(ptr)

define i32 @larger(i32 %x, i32 %y) {
  %a = alloca i32
  %b = alloca i32
  store i32 %x, ptr %a
  store i32 %y, ptr %b
  %less = icmp slt i32 %x, %y
  %p = select i1 %less, ptr %b, ptr %a
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @spare(i1 noundef %given, ptr %out) {
entry:
  %spare = alloca i32
  store i32 1, ptr %spare
  br i1 %given, label %then, label %join
then:
  br label %join
join:
  %p = phi ptr [ %out, %then ], [ %spare, %entry ]
  store i32 2, ptr %p
  %v = load i32, ptr %spare
  ret i32 %v
}

define ptr @builds_a_list(ptr %first) {
entry:
  %head = alloca ptr
  br label %loop
loop:
  %tail = phi ptr [ %head, %entry ], [ %node, %loop ]
  %node = load volatile ptr, ptr %first
  store ptr %node, ptr %tail
  %last = icmp eq ptr %node, null
  br i1 %last, label %done, label %loop
done:
  %list = load ptr, ptr %head
  ret ptr %list
}

define void @escapes(i1 %c, ptr %other) {
  %slot = alloca i32
  %p = select i1 %c, ptr %slot, ptr %other
  call void @keep(ptr %p)
  ret void
}
