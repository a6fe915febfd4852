; flags: --passes 'memcpyopt' --emit ir --remarks
define void @oneByte(ptr %p) {
  %second = getelementptr i8, ptr %p, i64 8
  store i64 0, ptr %p
  store ptr null, ptr %second
  ret void
}

define void @twoBytes(ptr %p) {
  %second = getelementptr i8, ptr %p, i64 8
  store i64 0, ptr %p
  store i64 1, ptr %second
  ret void
}
