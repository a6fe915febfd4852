// > 1999-12-25
// > 2024-01-31
#include <stdio.h>
#include <time.h>

int main(void) {
  struct tm date = {0};
  while (scanf("%d-%d-%d", &date.tm_year, &date.tm_mon, &date.tm_mday) == 3) {
    date.tm_year -= 1900;
    date.tm_mon--;
    date.tm_mday += 100;
    time_t moment = mktime(&date);
    char text[80];
    strftime(text, sizeof text, "%A, %d %B %Y (%j, %a %b %e, %F %T)", localtime(&moment));
    printf("%s %.0f\n", text, difftime(moment, 0) / 86400);
  }
}
