define <1 x i64> @twice_plus(<1 x i64> %a, <1 x i64> %b) {
entry:
  %twice = add <1 x i64> %a, %a
  %sum = add <1 x i64> %twice, %b
  ret <1 x i64> %sum
}
