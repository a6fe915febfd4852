// > 24
#include <alloca.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  size_t size;
  scanf("%zu", &size);
  void* block;
  int status = posix_memalign(&block, 64, size);
  char* page = aligned_alloc(256, 256);
  char* scratch = alloca(size);
  memset(block, 'a', size);
  char* end = memccpy(scratch, "key=value", '=', size);
  *end = 0;
  strncpy(page, scratch, 8);
  printf("%d %d %d %s %d\n", status, (int)((uintptr_t)block % 64), (int)((uintptr_t)page % 256), page,
         memcmp(block, page, 2) < 0);
  free(block);
  free(page);
}
