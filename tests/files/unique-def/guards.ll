; flags: --target ptx -O0 --enable coalesce --enable duplicate-tails --enable unique-def --remarks
; A select of predicates is a move and then a guarded move, which may leave the first one's value. So the guarded
; moves stay in one web with %high, while the tail's other definitions are renamed.
define i1 @guarded(i1 %which, i32 %x) {
entry:
  %low = icmp ult i32 %x, 9
  %high = icmp ugt i32 %x, 3
  br i1 %which, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %limit = phi i32 [ 1, %left ], [ 2, %right ]
  %guard = icmp eq i32 %x, %limit
  %chosen = select i1 %guard, i1 %low, i1 %high
  ret i1 %chosen
}
