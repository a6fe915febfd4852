; flags: --passes mem2reg,sccp --emit ir --analysis phi-placement,lattice,liveness,frontiers,ranges,known-bits,recurrences,memory,dependences
define i32 @f(ptr %a, i32 range(i32 1, 100) %n) {
entry:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %test
test:
  %i = load i32, ptr %slot
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %address = getelementptr inbounds i32, ptr %a, i32 %i
  %before = getelementptr inbounds i32, ptr %address, i32 -2
  %old = load i32, ptr %before
  store i32 %old, ptr %address
  %next = add nsw i32 %i, 2
  store i32 %next, ptr %slot
  br label %test
done:
  %three = add i32 1, 2
  ret i32 %three
}
