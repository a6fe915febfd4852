; flags: --passes tailcallelim --emit ir --remarks
declare i32 @next(i32)
declare i32 @peek(ptr captures(none))

define i32 @private_slot(i32 %n) {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 %n, ptr %slot
  %v = call i32 @peek(ptr %slot)
  %r = call i32 @next(i32 %v)
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret i32 %r
}

define i32 @passes_its_slot(i32 %n) {
  %slot = alloca i32
  store i32 %n, ptr %slot
  %r = call i32 @peek(ptr %slot)
  ret i32 %r
}

define i32 @recurses(i32 %n) {
  %slot = alloca i32
  store i32 %n, ptr %slot
  %v = call i32 @peek(ptr %slot)
  %zero = icmp eq i32 %v, 0
  br i1 %zero, label %done, label %again
again:
  %r = call i32 @recurses(i32 %v)
  ret i32 %r
done:
  ret i32 %n
}
