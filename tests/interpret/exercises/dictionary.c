// > FIG
// > plum
// > quince
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static int compare(const void* left, const void* right) {
  return strcasecmp(*(char* const*)left, *(char* const*)right);
}

int main(void) {
  const char* words[] = {"Pear", "apple", "Quince", "fig", "Lime"};
  qsort(words, 5, sizeof *words, compare);
  char* line = NULL;
  size_t room = 0;
  for (ssize_t length; (length = getline(&line, &room, stdin)) > 0;) {
    line[length - 1] = 0;
    const char** found = bsearch(&line, words, 5, sizeof *words, compare);
    printf("%s: %td %d\n", line, found ? found - words : -1, strncasecmp(line, "qu", 2) == 0);
  }
  free(line);
}
