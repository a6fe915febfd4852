// Characters, tokens, sorting, random numbers and the rest of what a first course calls.
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

struct Row {
  int key;
  const char* name;
};

static int comparisons;

static int byKey(const void* left, const void* right) {
  ++comparisons;
  return ((const struct Row*)left)->key - ((const struct Row*)right)->key;
}

static void classify(void) {
  int (*const tests[])(int) = {isalnum, isalpha, isblank, iscntrl,  isgraph, islower, isprint,
                               ispunct, isspace, isupper, isxdigit, tolower, toupper};
  for (int letter = -128; letter < 256; ++letter) {
    for (size_t test = 0; test < sizeof tests / sizeof *tests; ++test) {
      printf("%d ", tests[test](letter));
    }
    printf("%d %d %d %d\n", !isdigit(letter), isalpha(letter), tolower(letter), toupper(letter));
  }
}

static void split(void) {
  char first[] = ",a,,bc; d,", second[] = "x::y:", third[] = " p q";
  for (char* token = strtok(first, ",; "); token; token = strtok(NULL, ",; ")) {
    printf("<%s>", token);
  }
  for (char *rest = second, *field; (field = strsep(&rest, ":"));) {
    printf("[%s]", field);
  }
  for (char *rest, *token = strtok_r(third, " ", &rest); token; token = strtok_r(NULL, " ", &rest)) {
    printf("{%s}", token);
  }
  printf(" %d %d %s\n", strcasecmp("aB", "Ac") < 0, strncasecmp("aBx", "Aby", 2), strerror(EDOM));
}

static void sort(void) {
  struct Row rows[50];
  for (int index = 0; index < 50; ++index) {
    rows[index] = (struct Row){rand() % 20, &"abcdefghijklmnopqrstuvwxyz"[index % 26]};
  }
  qsort(rows, 50, sizeof *rows, byKey);
  for (int index = 0; index < 50; ++index) {
    const struct Row wanted = {index};
    const struct Row* found = bsearch(&wanted, rows, 50, sizeof *rows, byKey);
    printf("%d%c:%d ", rows[index].key, *rows[index].name, found ? (int)(found - rows) : -1);
  }
  char words[][4] = {"one", "two", "six"};
  qsort(words, 3, sizeof *words, (int (*)(const void*, const void*))strcmp);
  printf("%d %s\n", comparisons, words[1]);
}

static void compute(volatile double x) {
  const unsigned seeds[] = {0, 42, 0x80000000, 0xffffffff};
  for (int index = 0; index < 4; ++index) {
    unsigned seed = seeds[index];
    srand(seed);
    srand48(seed);
    printf("%d ", rand());
    printf("%ld %d %a", random(), rand_r(&seed), drand48());
    printf(" %ld\n", lrand48());
  }
  printf("%.12g %.12g %.12g %.12g %.12g %.5g\n", hypot(x, 4), cbrt(x), tgamma(x), erf(x), log1p(x), asinhf(x));
  printf("%d %d %ld %lld\n", div(-7, x).quot, div(-7, x).rem, ldiv(100, x).quot, lldiv(1LL << 40, x).rem);
  errno = 0;
  x = isnan(sqrt(-x)) ? 1000 : 0;
  printf("%d ", errno);
  x = exp(x);
  printf("%d\n", errno);
}

int main(void) {
  const clock_t start = clock();
  const time_t began = time(NULL);
  classify();
  split();
  sort();
  compute(3);
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  printf("%d %d %d\n", clock() >= start, difftime(now.tv_sec, began) >= 0, getenv("NO_SUCH_VARIABLE") == NULL);
  return 0;
}
