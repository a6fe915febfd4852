; flags: --passes 'simplifycfg' --emit ir --remarks
; An addition may run on both paths; a division may not.
define i32 @add(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %then, label %join
then:
  %v = add i32 %x, %y
  br label %join
join:
  %r = phi i32 [ %v, %then ], [ %x, %entry ]
  ret i32 %r
}

define i32 @udiv(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %then, label %join
then:
  %v = udiv i32 %x, %y
  br label %join
join:
  %r = phi i32 [ %v, %then ], [ %x, %entry ]
  ret i32 %r
}
