// LLVM makes a system call for each word of a dump, which takes most of the time of writing a log. Preloaded into a
// tool, this gathers the same bytes first.
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

static char buffer[1 << 16];

__attribute__((constructor)) static void start(void) {
  setvbuf(stderr, buffer, _IOFBF, sizeof buffer);
}

ssize_t write(int descriptor, const void* bytes, size_t count) {
  if (descriptor == STDERR_FILENO) {
    return (ssize_t)fwrite(bytes, 1, count, stderr);
  }
  return syscall(SYS_write, descriptor, bytes, count);
}
