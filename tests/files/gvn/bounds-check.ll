; flags: --passes gvn --emit ir
define i1 @checked(i64 %n, i64 %other) {
entry:
  %any = icmp ne i64 %n, 0
  %guard = icmp ult i64 0, %n
  br i1 %guard, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %inside = icmp ult i64 %i, %n
  %unknown = icmp ult i64 %i, %other
  %both = and i1 %inside, %unknown
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %result = phi i1 [ %any, %entry ], [ %both, %loop ]
  ret i1 %result
}
