// > bytes	and "more" bytes
#include <ctype.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
  unsigned char row[8];
  unsigned offset = 0;
  for (ssize_t count; (count = read(STDIN_FILENO, row, sizeof row)) > 0; offset += (unsigned)count) {
    char line[64];
    int at = sprintf(line, "%06X:", offset);
    for (int i = 0; i < count; i++) {
      at += sprintf(line + at, " %02hhx%c", row[i], isprint(row[i]) ? row[i] : '.');
    }
    line[at++] = '\n';
    write(STDOUT_FILENO, line, (size_t)at);
  }
}
