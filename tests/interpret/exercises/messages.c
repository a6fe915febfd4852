// > one;two;three
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  char* field = NULL;
  size_t room = 0;
  char* all = strdup("");
  while (getdelim(&field, &room, ';', stdin) != -1) {
    char* longer;
    if (asprintf(&longer, "%2$s(%1$.*3$s)", field, all, (int)strcspn(field, ";\n")) < 0) {
      abort();
    }
    free(all);
    all = longer;
  }
  puts(all);
  printf("%s %s\n", strcasestr(all, "TWO"), (char*)memmem(all, strlen(all), ")(", 2));
  free(all);
  free(field);
}
