// > It was the best of times, it was the worst of times;
// > it was 1775.
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct entry {
  char* word;
  int count;
};

static int byCount(const void* left, const void* right) {
  const struct entry *a = left, *b = right;
  return a->count != b->count ? b->count - a->count : strcmp(a->word, b->word);
}

int main(void) {
  struct entry* table = NULL;
  size_t size = 0;
  char word[32];
  while (scanf("%*[^A-Za-z]"), scanf("%31[A-Za-z]", word) == 1) {
    for (char* p = word; *p; p++) {
      *p = (char)tolower((unsigned char)*p);
    }
    size_t i = 0;
    while (i < size && strcmp(table[i].word, word) != 0) {
      i++;
    }
    if (i == size) {
      table = realloc(table, ++size * sizeof *table);
      table[i] = (struct entry){strdup(word), 0};
    }
    table[i].count++;
  }
  qsort(table, size, sizeof *table, byCount);
  for (size_t i = 0; i < size; i++) {
    printf("%-10s|%3d\n", table[i].word, table[i].count);
    free(table[i].word);
  }
  free(table);
}
