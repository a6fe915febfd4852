define i32 @churn(i32 %x, i32 %n) {
entry:
  ; The loop has no use for these three.
  %a = mul i32 %x, %x
  %b = mul i32 %a, %x
  %c = mul i32 %b, %a
  br label %loop

loop:
  %i = phi i32 [ %n, %entry ], [ %next, %loop ]
  %p = phi i32 [ 1, %entry ], [ %p2, %loop ]
  %q = phi i32 [ 2, %entry ], [ %q2, %loop ]
  %r = phi i32 [ 3, %entry ], [ %r2, %loop ]
  %s = phi i32 [ 4, %entry ], [ %s2, %loop ]
  %p2 = add i32 %p, %i
  %q2 = xor i32 %q, %p2
  %r2 = add i32 %r, %q2
  %s2 = xor i32 %s, %r2
  %next = sub i32 %i, 1
  %more = icmp sgt i32 %next, 0
  br i1 %more, label %loop, label %done

done:
  %t = mul i32 %s2, %a
  %u = xor i32 %t, %b
  %v = mul i32 %u, %c
  %w = add i32 %v, %a
  %y = mul i32 %w, %b
  %z = add i32 %y, %c
  ret i32 %z
}
