; flags: --passes 'gvn-sink' --emit ir --remarks
declare void @use(i32)

define void @alike(ptr %p, ptr %q, i32 %x, i32 %way) {
entry:
  switch i32 %way, label %join [ i32 0, label %first  i32 1, label %second ]
first:
  store i32 1, ptr %p
  call void @use(i32 %x)
  br label %join
second:
  store i32 2, ptr %p
  call void @use(i32 7)
  br label %join
join:
  ret void
}

define void @otherPlace(ptr %p, ptr %q, i32 %x, i32 %way) {
entry:
  switch i32 %way, label %join [ i32 0, label %first  i32 1, label %second ]
first:
  store i32 1, ptr %p
  call void @use(i32 %x)
  br label %join
second:
  store i32 2, ptr %q
  call void @use(i32 7)
  br label %join
join:
  ret void
}

define void @convergent(ptr %p, ptr %q, i32 %x, i32 %way) {
entry:
  switch i32 %way, label %join [ i32 0, label %first  i32 1, label %second ]
first:
  store i32 1, ptr %p
  call void @use(i32 %x) convergent
  br label %join
second:
  store i32 2, ptr %p
  call void @use(i32 7) convergent
  br label %join
join:
  ret void
}
