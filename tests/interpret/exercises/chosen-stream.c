// > - 1 2 3
#include <stdio.h>
#include <string.h>

int main(void) {
  char path[64];
  scanf("%63s", path);
  FILE* file = strcmp(path, "-") == 0 ? stdin : fopen(path, "r");
  int sum = 0;
  for (int value; fscanf(file, "%d", &value) == 1;) {
    sum += value;
  }
  printf("%d\n", sum);
  return fclose(file);
}
