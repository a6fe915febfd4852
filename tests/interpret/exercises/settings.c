// > [net]
// >  ports = 80::443
// > name=x
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  char line[100];
  while (fgets(line, sizeof line, stdin)) {
    char key[20], value[40];
    int used = 0;
    if (sscanf(line, " [%19[^]]]", key) == 1) {
      printf("section %s\n", key);
    } else if (sscanf(line, " %19[a-z_] = %n%39[^\n]", key, &used, value) == 2) {
      printf("%s at %d:", key, used);
      char* rest = value;
      for (char* part; (part = strsep(&rest, ":"));) {
        printf(" <%s> %ld", part, atol(part));
      }
      puts("");
    }
  }
}
