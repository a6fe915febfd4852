// > 0 951782400 1700000000 -86401
#include <stdio.h>
#include <time.h>

int main(void) {
  long long seconds;
  while (scanf("%lld", &seconds) == 1) {
    time_t moment = (time_t)seconds;
    struct tm parts;
    gmtime_r(&moment, &parts);
    char text[64];
    size_t length = strftime(text, sizeof text, "%D %I:%M %p %% %y %u %Z", &parts);
    printf("%zu %s\n%s", length, text, asctime(&parts));
    fputs(ctime(&moment), stdout);
  }
}
