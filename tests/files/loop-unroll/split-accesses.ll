; flags: --target ptx --passes loop-unroll,dce --emit ir --remarks
; A GPU loads a word that is not aligned byte by byte, so the second loop is several times as large as it looks.

define i64 @aligned(ptr %words) {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %more, %loop ]
  %place = getelementptr inbounds i64, ptr %words, i64 %index
  %word = load i64, ptr %place, align 8
  %more = add i64 %sum, %word
  %next = add nuw nsw i64 %index, 1
  %again = icmp ult i64 %next, 28
  br i1 %again, label %loop, label %done
done:
  ret i64 %more
}

define i64 @unaligned(ptr %words) {
entry:
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %more, %loop ]
  %place = getelementptr inbounds i64, ptr %words, i64 %index
  %word = load i64, ptr %place, align 1
  %more = add i64 %sum, %word
  %next = add nuw nsw i64 %index, 1
  %again = icmp ult i64 %next, 28
  br i1 %again, label %loop, label %done
done:
  ret i64 %more
}
