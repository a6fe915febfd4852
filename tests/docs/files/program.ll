; What FILE stands for.
define i32 @main() {
  ret i32 0
}
