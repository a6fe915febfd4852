; flags: --passes 'jump-threading' --emit ir --remarks
declare void @use(i32)

define void @f(i1 %c, i1 %d) {
entry:
  br i1 %c, label %set, label %test
set:
  call void @use(i32 0)
  br label %test
test:
  %flag = phi i1 [ true, %set ], [ %d, %entry ]
  br i1 %flag, label %yes, label %no
yes:
  call void @use(i32 1)
  ret void
no:
  ret void
}
