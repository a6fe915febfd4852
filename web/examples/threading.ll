define i32 @share(i32 %total, i32 %people) {
entry:
  %nobody = icmp eq i32 %people, 0
  br i1 %nobody, label %refuse, label %divide

divide:
  %each = udiv i32 %total, %people
  br label %check

refuse:
  br label %check

check:
  %ok = phi i1 [ true, %divide ], [ false, %refuse ]
  %value = phi i32 [ %each, %divide ], [ 0, %refuse ]
  br i1 %ok, label %good, label %bad

good:
  ret i32 %value

bad:
  ret i32 -1
}
