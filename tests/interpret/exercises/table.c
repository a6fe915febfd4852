// > city;country
// > Reykjavik;;Iceland
#include <stdio.h>
#include <string.h>

int main(void) {
  char text[200];
  text[fread(text, 1, sizeof text - 1, stdin)] = 0;
  char *rows, *cells;
  for (char* row = strtok_r(text, "\n", &rows); row; row = strtok_r(NULL, "\n", &rows)) {
    for (char* cell = strtok_r(row, ";", &cells); cell; cell = strtok_r(NULL, ";", &cells)) {
      char shown[7];
      int wanted = snprintf(shown, sizeof shown, "%s", cell);
      printf("| %-6s%c", shown, wanted >= (int)sizeof shown ? '>' : ' ');
    }
    puts("|");
  }
}
