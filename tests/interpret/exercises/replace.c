// > cat tiger concatenate a cat, then scatter
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  char old[16], new[16], text[128] = "";
  scanf("%15s %15s %80[^\n]", old, new, text);
  for (char* at = text; (at = strstr(at, old)); at += strlen(new)) {
    memmove(at + strlen(new), at + strlen(old), strlen(at + strlen(old)) + 1);
    memcpy(at, new, strlen(new));
  }
  char* head = strndup(text, strspn(text, "abcdefghijklmnopqrstuvwxyz"));
  char joined[32] = "";
  strncat(strcat(joined, head), strrchr(text, ' '), 4);
  printf("%s\n%s %s %zu\n", text, joined, strpbrk(text, ",;"), strnlen(text, 5));
  free(head);
}
