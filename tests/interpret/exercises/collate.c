// > pear Zoo apple _x 9
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int compare(const void* left, const void* right) {
  return strcoll(left, right);
}

int main(void) {
  puts(setlocale(LC_ALL, "C"));
  char names[8][12];
  size_t count = 0;
  while (count < 8 && scanf("%11s", names[count]) == 1) {
    count++;
  }
  qsort(names, count, sizeof *names, compare);
  for (size_t i = 0; i < count; i++) {
    char key[12];
    printf("%zu %s\n", strxfrm(key, names[i], sizeof key), key);
  }
}
