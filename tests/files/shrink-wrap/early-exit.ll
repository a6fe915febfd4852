; flags: --target aarch64 -O2 --remarks
; The first function tests before it saves any register. The second needs its frame on the way out too.
declare i32 @work(i32)

define i32 @leaves_early(i32 %n, i32 %k) {
entry:
  %small = icmp slt i32 %n, 2
  br i1 %small, label %done, label %slow
slow:
  %result = call i32 @work(i32 %n)
  %sum = add i32 %result, %k
  br label %done
done:
  %answer = phi i32 [ %k, %entry ], [ %sum, %slow ]
  ret i32 %answer
}

define i32 @calls_on_both_ways(i32 %n, i32 %k) {
entry:
  %small = icmp slt i32 %n, 2
  br i1 %small, label %quick, label %slow
quick:
  %first = call i32 @work(i32 %k)
  %negated = sub i32 0, %first
  ret i32 %negated
slow:
  %result = call i32 @work(i32 %n)
  %sum = add i32 %result, %k
  ret i32 %sum
}
