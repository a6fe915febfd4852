; flags: --passes 'gvn' --emit ir --remarks
declare void @use(i32)

define i32 @reached(i32 %a, i32 %b, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  %early = sdiv exact i32 %a, %b
  call void @use(i32 %early)
  br label %join
join:
  %late = sdiv i32 %a, %b
  ret i32 %late
}

define i32 @perhapsNotReached(i32 %a, i32 %b, i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  %early = sdiv exact i32 %a, %b
  call void @use(i32 %early)
  br label %join
join:
  call void @use(i32 0)
  %late = sdiv i32 %a, %b
  ret i32 %late
}
