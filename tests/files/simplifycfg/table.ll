; flags: --passes 'simplifycfg' --emit ir --remarks
; The hole at 3 gets the default's value.
define i32 @f(i32 %x) {
entry:
  switch i32 %x, label %join [ i32 1, label %a  i32 2, label %b  i32 4, label %a  i32 5, label %b ]
a:
  br label %join
b:
  br label %join
join:
  %r = phi i32 [ -1, %entry ], [ 10, %a ], [ 20, %b ]
  ret i32 %r
}
