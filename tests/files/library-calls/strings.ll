; flags: --passes instcombine --emit ir --remarks
@hello = private constant [6 x i8] c"hello\00"
@help = private constant [5 x i8] c"help\00"
@endless = private constant [2 x i8] c"he"
@changing = global [3 x i8] c"he\00"

declare i64 @strlen(ptr)
declare i32 @strcmp(ptr, ptr)
declare i32 @strncmp(ptr, ptr, i64)
declare i32 @memcmp(ptr, ptr, i64)
declare ptr @strrchr(ptr, i32)
declare ptr @strcpy(ptr, ptr)
declare void @use(...)

define void @folded(ptr %p, ptr %q) {
  %length = call i64 @strlen(ptr getelementptr (i8, ptr @hello, i64 1))
  %order = call i32 @strcmp(ptr @hello, ptr @help)
  %start = call i32 @strncmp(ptr @hello, ptr @help, i64 3)
  %last = call ptr @strrchr(ptr @hello, i32 108)
  %words = call i32 @memcmp(ptr %p, ptr %q, i64 4)
  %same = icmp eq i32 %words, 0
  %copy = call ptr @strcpy(ptr %p, ptr @hello)
  call void (...) @use(i64 %length, i32 %order, i32 %start, ptr %last, i1 %same, ptr %copy)
  ret void
}

define void @kept(ptr %p, ptr %q) {
  %unended = call i64 @strlen(ptr @endless)
  %variable = call i64 @strlen(ptr @changing)
  %order = call i32 @memcmp(ptr %p, ptr %q, i64 4)
  call void (...) @use(i64 %unended, i64 %variable, i32 %order)
  ret void
}
