; flags: --passes adce --emit ir --remarks
declare void @effect()

define void @f(i32 %x, i1 %idle, i1 %busy, i1 %again) {
entry:
  br i1 %idle, label %compute, label %join
compute:
  %unused = udiv i32 100, %x
  br label %join
join:
  %also_unused = phi i32 [ %unused, %compute ], [ 0, %entry ]
  br i1 %busy, label %work, label %loop
work:
  call void @effect()
  br label %loop
loop:
  br i1 %again, label %loop, label %done
done:
  ret void
}
