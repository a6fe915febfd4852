define i32 @fee(i32 %price, i1 %member) {
entry:
  br i1 %member, label %cheap, label %dear

cheap:
  br label %total

dear:
  br label %total

total:
  %rate = phi i32 [ 1, %cheap ], [ 8, %dear ]
  %fee = mul i32 %price, %rate
  ret i32 %fee
}
