; flags: --passes 'dse' --emit ir --remarks
define void @everyPath(ptr %p, i1 %c) {
entry:
  store i32 1, ptr %p
  br i1 %c, label %then, label %else
then:
  store i32 2, ptr %p
  ret void
else:
  store i16 3, ptr %p
  %half = getelementptr i8, ptr %p, i64 2
  store i16 4, ptr %half
  ret void
}

define void @oneByteLeft(ptr %p, i1 %c) {
entry:
  store i32 1, ptr %p
  br i1 %c, label %then, label %else
then:
  store i32 2, ptr %p
  ret void
else:
  store i16 3, ptr %p
  %half = getelementptr i8, ptr %p, i64 2
  store i8 4, ptr %half
  ret void
}
