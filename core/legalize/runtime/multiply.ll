; The low half of the product of two integers of %count 32-bit words. The buffer holds both, then room for the result.
define void @__passlens_multiply(ptr %left, i32 %count) nounwind {
entry:
  %right = getelementptr i32, ptr %left, i32 %count
  %product = getelementptr i32, ptr %right, i32 %count
  br label %place
; Each word of the result sums the products that start there, and what the word below carried.
place:
  %index = phi i32 [ 0, %entry ], [ %index.next, %summed ]
  %carried = phi i64 [ 0, %entry ], [ %carry, %summed ]
  br label %term
term:
  %row = phi i32 [ 0, %place ], [ %row.next, %term ]
  %lows = phi i64 [ %carried, %place ], [ %lows.next, %term ]
  %highs = phi i64 [ 0, %place ], [ %highs.next, %term ]
  %column = sub i32 %index, %row
  %a.at = getelementptr i32, ptr %left, i32 %row
  %b.at = getelementptr i32, ptr %right, i32 %column
  %a = load i32, ptr %a.at
  %b = load i32, ptr %b.at
  %a.wide = zext i32 %a to i64
  %b.wide = zext i32 %b to i64
  %both = mul i64 %a.wide, %b.wide
  %low = and i64 %both, u0xFFFFFFFF
  %high = lshr i64 %both, 32
  %lows.next = add i64 %lows, %low
  %highs.next = add i64 %highs, %high
  %row.next = add i32 %row, 1
  %summing = icmp ule i32 %row.next, %index
  br i1 %summing, label %term, label %summed
summed:
  %word = trunc i64 %lows.next to i32
  %word.at = getelementptr i32, ptr %product, i32 %index
  store i32 %word, ptr %word.at
  %over = lshr i64 %lows.next, 32
  %carry = add i64 %highs.next, %over
  %index.next = add i32 %index, 1
  %more = icmp ult i32 %index.next, %count
  br i1 %more, label %place, label %exit
exit:
  ret void
}
