// > 4
// > .#...
// > ..#..
// > ###..
// > .....
// > .....
#include <stdio.h>
#include <string.h>

int main(void) {
  char grid[7][8] = {{0}}, next[7][8];
  int turns;
  scanf("%d", &turns);
  for (int y = 1; y < 6; y++) {
    scanf(" %5c", grid[y] + 1);
  }
  while (turns-- > 0) {
    memcpy(next, grid, sizeof grid);
    for (int y = 1; y < 6; y++) {
      for (int x = 1; x < 6; x++) {
        int around = 0;
        for (int k = 0; k < 9; k++) {
          around += k != 4 && grid[y + k / 3 - 1][x + k % 3 - 1] == '#';
        }
        next[y][x] = around == 3 || (around == 2 && grid[y][x] == '#') ? '#' : '.';
      }
    }
    memcpy(grid, next, sizeof grid);
  }
  for (int y = 1; y < 6; y++) {
    puts(grid[y] + 1);
  }
}
