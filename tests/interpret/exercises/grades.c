// > Henrietta, 91.5, 78
// > Bo,66,1e2,.5
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  char line[80];
  double sum = 0, squares = 0;
  int count = 0;
  while (fgets(line, sizeof line, stdin)) {
    line[strcspn(line, "\n")] = 0;
    char* name = strtok(line, ",");
    printf("%-8.6s", name);
    for (char* field; (field = strtok(NULL, ", "));) {
      double mark = atof(field);
      sum += mark;
      squares += mark * mark;
      count++;
      printf("%+8.2f", mark);
    }
    putchar('\n');
  }
  printf("mean %g, deviation %.4e\n", sum / count, sqrt(squares / count - pow(sum / count, 2)));
}
