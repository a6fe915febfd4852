; flags: --passes 'gvn-sink' --emit ir --remarks
define void @apart(ptr %p, ptr noalias %q, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %p
  store i8 0, ptr %q
  br label %join
else:
  store i32 2, ptr %p
  br label %join
join:
  ret void
}

define void @overlapping(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %p
  store i8 0, ptr %q
  br label %join
else:
  store i32 2, ptr %p
  br label %join
join:
  ret void
}
