// > reader
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

int main(void) {
  char word[20];
  wchar_t wide[20], both[48];
  scanf("%19s", word);
  size_t length = mbstowcs(wide, word, 20);
  wcscat(wcscpy(both, L"dear "), wide);
  printf("%zu %zu %ls %lc %d\n", length, wcslen(both), both, (wint_t)*wcschr(both, L'a'), wcscmp(wide, both) > 0);
}
