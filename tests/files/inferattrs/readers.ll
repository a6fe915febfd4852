; flags: --passes inferattrs --emit ir --remarks
declare i32 @memcmp(ptr, ptr, i64)
declare ptr @strchr(ptr, i32)
declare ptr @strcpy(ptr, ptr)
declare i64 @strlen(ptr) nobuiltin

define void @empty() {
  ret void
}
