// > many ten 10
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void) {
  setvbuf(stdout, NULL, _IONBF, 0);
  setbuf(stderr, NULL);
  int age;
  printf("%d %d age? ", fileno(stdin), isatty(fileno(stdin)));
  fflush(stdout);
  while (scanf("%d", &age) == 0) {
    fputs("digits, please\n", stderr);
    scanf("%*s");
  }
  clearerr(stdin);
  const char* name = getenv("NO_SUCH_NAME_OF_OURS");
  printf("%s is %d\n", name ? name : "someone", age);
  return EXIT_SUCCESS;
}
