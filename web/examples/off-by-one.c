int sum_of_squares(int last) {
  int squares[8];
  for (int i = 0; i <= last; i++)
    squares[i] = i * i;
  int total = 0;
  for (int i = 0; i <= last; i++)
    total += squares[i];
  return total;
}
