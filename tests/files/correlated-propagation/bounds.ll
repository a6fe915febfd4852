; flags: --passes correlated-propagation --emit ir --remarks
declare void @fail()
declare void @use(i1)

; The counter starts below the bound and goes round only while it stays so. Its successor may reach the bound.
define void @loop(i64 %n) {
entry:
  %empty = icmp eq i64 %n, 0
  br i1 %empty, label %done, label %body
body:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %inside = icmp ult i64 %i, %n
  call void @use(i1 %inside)
  %next = add i64 %i, 1
  %open = icmp ult i64 %next, %n
  call void @use(i1 %open)
  %more = icmp ne i64 %next, %n
  br i1 %more, label %body, label %done
done:
  ret void
}

; Orders chain, but a signed one says nothing of the unsigned unless the lesser is not negative.
define void @chain(i32 %a, i32 %b, i32 %c) {
entry:
  %first = icmp slt i32 %a, %b
  %second = icmp sle i32 %b, %c
  %both = and i1 %first, %second
  br i1 %both, label %ordered, label %done
ordered:
  %follows = icmp slt i32 %a, %c
  call void @use(i1 %follows)
  %open = icmp ult i32 %a, %c
  call void @use(i1 %open)
  br label %done
done:
  ret void
}

define i32 @range(i32 %x, ptr %p) {
entry:
  %old = load i32, ptr %p
  %null = icmp eq ptr %p, null
  call void @use(i1 %null)
  %small = icmp ult i32 %x, 10
  br i1 %small, label %choose, label %other
choose:
  switch i32 %x, label %divide [ i32 3, label %other
                                 i32 12, label %other ]
divide:
  %third = sdiv i32 %x, 3
  ret i32 %third
other:
  %signed = sdiv i32 %x, 3
  ret i32 %signed
}
