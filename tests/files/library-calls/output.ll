; flags: --passes instcombine --emit ir --remarks
@line = private constant [4 x i8] c"hi\0A\00"
@word = private constant [3 x i8] c"hi\00"
@letter = private constant [3 x i8] c"%c\00"
@text = private constant [4 x i8] c"%s\0A\00"
@number = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)
declare i32 @fprintf(ptr, ptr, ...)
declare i32 @snprintf(ptr, i64, ptr, ...)

define i32 @folded(ptr %s, i32 %c, ptr %stream) {
  call i32 (ptr, ...) @printf(ptr @line)
  call i32 (ptr, ...) @printf(ptr @text, ptr %s)
  call i32 (ptr, ...) @printf(ptr @letter, i32 %c)
  call i32 (ptr, ptr, ...) @fprintf(ptr %stream, ptr @word)
  %n = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %s, i64 3, ptr @word)
  ret i32 %n
}

define i32 @kept(ptr %s) {
  %counted = call i32 (ptr, ...) @printf(ptr @line)
  call i32 (ptr, ...) @printf(ptr @word)
  call i32 (ptr, ...) @printf(ptr @number, i32 1)
  call i32 (ptr, ...) @printf(ptr @line) nobuiltin
  call i32 (ptr, i64, ptr, ...) @snprintf(ptr %s, i64 2, ptr @word)
  ret i32 %counted
}
