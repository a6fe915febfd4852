; flags: --passes 'loop-unroll,sroa' --emit ir --remarks
define i32 @triangle(i32 %x, i64 %n) {
entry:
  %cells = alloca [2 x [2 x i32]]
  br label %rows
rows:
  %row = phi i64 [ 0, %entry ], [ %nextRow, %end ]
  br label %columns
columns:
  %column = phi i64 [ %row, %rows ], [ %nextColumn, %columns ]
  %cell = getelementptr [2 x i32], ptr %cells, i64 %row, i64 %column
  store i32 %x, ptr %cell
  %nextColumn = add i64 %column, 1
  %more = icmp ult i64 %nextColumn, 2
  br i1 %more, label %columns, label %end
end:
  %nextRow = add i64 %row, 1
  %again = icmp ult i64 %nextRow, 2
  br i1 %again, label %rows, label %exit
exit:
  %first = load i32, ptr %cells
  ret i32 %first
}

define i32 @unknownRows(i32 %x, i64 %n) {
entry:
  %cells = alloca [2 x [2 x i32]]
  br label %rows
rows:
  %row = phi i64 [ 0, %entry ], [ %nextRow, %end ]
  br label %columns
columns:
  %column = phi i64 [ %row, %rows ], [ %nextColumn, %columns ]
  %cell = getelementptr [2 x i32], ptr %cells, i64 %row, i64 %column
  store i32 %x, ptr %cell
  %nextColumn = add i64 %column, 1
  %more = icmp ult i64 %nextColumn, 2
  br i1 %more, label %columns, label %end
end:
  %nextRow = add i64 %row, 1
  %again = icmp ult i64 %nextRow, %n
  br i1 %again, label %rows, label %exit
exit:
  %first = load i32, ptr %cells
  ret i32 %first
}
