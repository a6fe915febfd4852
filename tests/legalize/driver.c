// Runs the trials on stdin: a function's number, the sizes of three operands and of the result, then the operands.
// Each buffer ends at a page that cannot be touched, so an access past a value's last byte is a crash.
// With an argument there is room to spare, for an emulator that itself reads more than an instruction does.
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>

enum { kRoom = 1 << 16 };

extern void (*const cases[])(void*, void*, void*, void*);

int main(int count, char** words) {
  unsigned char* ends[4];
  for (int index = 0; index < 4; ++index) {
    ends[index] =
        (unsigned char*)mmap(0, kRoom * 2, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + kRoom;
    mprotect(ends[index], kRoom, count > 1 ? PROT_READ : PROT_NONE);
  }
  uint32_t header[5];
  while (fread(header, sizeof header, 1, stdin) == 1) {
    unsigned char* buffers[4];
    for (int index = 0; index < 4; ++index) {
      buffers[index] = ends[index] - header[index + 1];
      fread(buffers[index], 1, index < 3 ? header[index + 1] : 0, stdin);
    }
    cases[header[0]](buffers[0], buffers[1], buffers[2], buffers[3]);
    for (uint32_t index = header[4]; index-- > 0;) {
      printf("%02x", buffers[3][index]);
    }
    puts("");
    fflush(stdout);
  }
  return 0;
}
