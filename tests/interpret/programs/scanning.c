// Each format on each text: what sscanf returns, stores and consumes.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char* const texts[] = {"",
                                    " \t\n",
                                    "0",
                                    "-17x",
                                    "+ 1",
                                    "0x1fg",
                                    "0x",
                                    "0777",
                                    "089",
                                    "99999999999999999999",
                                    "-2147483649",
                                    "3.25e2z",
                                    ".5",
                                    "-.e1",
                                    "1e",
                                    "1e+",
                                    "7.E-2",
                                    "0x1.8p3",
                                    "0X.4",
                                    "0x1p",
                                    "1e400",
                                    "1e-400",
                                    "4e-320",
                                    "inf",
                                    "-INFINITY",
                                    "infinite",
                                    "nan",
                                    "na",
                                    "abc def",
                                    "]a-z^",
                                    "% 5",
                                    "0x1.00000000000008000000000000000000001p0",
                                    "0.1",
                                    "12,34"};
static const char* const formats[] = {"%d",       "%i",    "%u",     "%o",    "%x",   "%hhd",   "%hu",    "%ld",
                                      "%lli",     "%zu",   "%2d",    "%1x",   "%3i",  "%f",     "%lf",    "%4lg",
                                      "%s",       "%2s",   "%c",     " %c",   "%3c",  "%[a-c]", "%[^ 1]", "%[]a-]",
                                      "%2[0-9.]", "%% %d", "%*d,%d", "12,%d", "%*s%s"};
#define COUNT(array) (int)(sizeof(array) / sizeof(*(array)))

int main(void) {
  for (int text = 0; text < COUNT(texts); ++text) {
    for (int format = 0; format < COUNT(formats); ++format) {
      unsigned long long stored[8] = {0};
      char whole[32];
      int consumed = -1;
      const int count = sscanf(texts[text], strcat(strcpy(whole, formats[format]), "%n"), stored, &consumed);
      printf("'%s' by '%s': %d %d %llx\n", texts[text], formats[format], count, consumed, stored[0]);
    }
    char* end;
    errno = 0;
    const double value = strtod(texts[text], &end);
    printf("%a %d %d", value, (int)(end - texts[text]), errno);
    long double wide = 0;
    sscanf(texts[text], "%Lf", &wide);
    printf(" %a %a %La %La\n", strtof(texts[text], NULL), atof(texts[text]), strtold(texts[text], NULL), wide);
  }
  return 0;
}
