#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  int *length = malloc(sizeof *length);
  *length = strlen("Passlens");
  int result = *length;
  free(length);
  printf("No format is needed.\n");
  return result;
}
