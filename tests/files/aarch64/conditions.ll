; flags: --target aarch64 -O2
declare void @overflowed() noreturn

define i32 @larger(i32 %x, i32 %y) {
  %less = icmp slt i32 %x, %y
  %larger = select i1 %less, i32 %y, i32 %x
  ret i32 %larger
}

define zeroext i1 @has_bit(i32 %x) {
  %bit = and i32 %x, 16
  %set = icmp ne i32 %bit, 0
  ret i1 %set
}

define zeroext i1 @two_words_less(i128 %x, i128 %y) {
  %less = icmp ult i128 %x, %y
  ret i1 %less
}

define i32 @checked_sum(i32 %x, i32 %y) {
  %pair = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %x, i32 %y)
  %failed = extractvalue { i32, i1 } %pair, 1
  br i1 %failed, label %fail, label %done
fail:
  call void @overflowed()
  unreachable
done:
  %sum = extractvalue { i32, i1 } %pair, 0
  ret i32 %sum
}
