// > 13
// > Veni, Vidi, Vici!
#include <ctype.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  int shift;
  char text[128];
  scanf("%d\n", &shift);
  size_t length = fread(text, 1, sizeof text, stdin);
  for (size_t i = 0; i < length; i++) {
    int base = isupper(text[i]) ? 'A' : 'a';
    if (isalpha(text[i])) {
      text[i] = (char)(base + (text[i] - base + shift) % 26);
    } else if (ispunct(text[i])) {
      text[i] = '_';
    }
  }
  fwrite(text, 1, length, stdout);
  printf("%td\n", (char*)memchr(text, '_', length) - text);
}
