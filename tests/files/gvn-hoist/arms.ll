; flags: --passes 'gvn-hoist' --emit ir --remarks
declare void @use(i32)

define void @alike(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %left = load i32, ptr %p
  %up = add nsw i32 %left, 1
  call void @use(i32 %up)
  ret void
else:
  %right = load i32, ptr %p
  %more = add i32 %right, 1
  store i32 %more, ptr %q
  ret void
}

define void @afterStore(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %left = load i32, ptr %p
  %up = add nsw i32 %left, 1
  call void @use(i32 %up)
  ret void
else:
  store i32 0, ptr %q
  %right = load i32, ptr %p
  %more = add i32 %right, 1
  store i32 %more, ptr %q
  ret void
}
