// Types, layouts, initializers and storage.
#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <uchar.h>
#include <wchar.h>

static void dump(const char* name, const void* bytes, size_t size) {
  printf("%s:", name);
  for (size_t index = 0; index < size; index++) {
    printf(" %02x", ((const unsigned char*)bytes)[index]);
  }
  puts("");
}
#define DUMP(object) dump(#object, &(object), sizeof(object))

struct point {
  int x, y;
};
struct shape {
  char name[6];
  struct point corners[3];
  union {
    short small;
    long long large;
  };
  unsigned kind : 3;
  signed depth : 9;
};
struct tail {
  int count;
  short items[];
};
enum wide { WIDE = 0x100000000, WIDER };
enum __attribute__((packed)) narrow { LOW = -1, HIGH = 100 };
enum fixed : unsigned char { ONLY = 200 };
typedef int pair[2];
typedef int loose __attribute__((aligned(1)));
typedef unsigned byte __attribute__((mode(QI)));

struct shape elided = {"abc", 1, 2, 3, 4, 5, 6, 7, 5, -3};
struct shape designated = {
    .corners[2].y = 9, .depth = 255, .corners[0] = {1, 2}, 3, .large = -1, .name = "abcdef", .name[1] = 'X'};
struct tail grown = {2, {10, 20, 30}};
int sparse[100] = {[98] = 1, 2, [3] = 3, [10 ... 13] = 4, [11] = 5};
pair rows[] = {{1}, 2, 3, [4][1] = 6};
char words[][4] = {"a", {"bc"}, {'d', 'e'}};
int *inside = &sparse[10] + 1, *unnamed = (int[]){7, 8, 9};
const char* middle = "hello" + 2;
size_t offset = offsetof(struct shape, corners[1].y), spelledOffset = (size_t)&((struct shape*)0)->large;
const int limit = 3;
int fromConstant[] = {limit * 2, "xyz"[1], sizeof(long) > 2 ? 1 : 1 / 0};
float floats[] = {1e-45f, 0x1.8p1, 16777217, 1.0 / 3, -0.0, __builtin_inff()};
wchar_t wideText[] =
    L"é\U0001F600"
    "z";
char16_t pairs[] = u"\U0001F600";
char escapes[] = "\a\e\x41\101\0\u00e9é";
alignas(64) char aligned[3];
_Thread_local int perThread = 5;
int tentative;
int tentative;
extern int renamed __asm__("tentative");
int alias(void) __attribute__((alias("target")));
int target(void) {
  return 11;
}
extern int missing __attribute__((weak));
static int (*const (*choose(int which))[2])(void) {
  static int (*const table[2])(void) = {target, alias};
  return which ? &table : 0;
}
__attribute__((constructor(200))) static void second(void) {
  tentative *= 3;
}
__attribute__((constructor(150))) static void first(void) {
  tentative += 2;
}
__attribute__((destructor)) static void last(void) {
  puts("last");
}
static inline int twice(int value) {
  return 2 * value;
}
int old(a, b, c)
char a;
float b;
{
  return a + b + c;
}
_Static_assert(sizeof(pair) == 8 && _Alignof(loose) == 1 && sizeof(byte) == 1, "layout");

int main(void) {
  DUMP(elided);
  DUMP(designated);
  DUMP(sparse);
  DUMP(rows);
  DUMP(words);
  DUMP(fromConstant);
  DUMP(floats);
  DUMP(wideText);
  DUMP(pairs);
  DUMP(escapes);
  printf("%d %d %d %s %zu %zu\n", grown.items[2], *inside, unnamed[2], middle, offset, spelledOffset);
  printf("%zu %zu %zu %d\n", sizeof(enum wide), sizeof(enum narrow), sizeof(enum fixed), WIDER > 0);
  printf("%d %d %d %d %d\n", (int)((uintptr_t)aligned % 64), perThread, renamed, (*choose(1))[1](), &missing == 0);
  for (int round = 0; round < 2; round++) {
    struct point from = {round, twice(round)};
    struct shape local = {.corners = {from, [2].x = old(300, 1.5, 4)}, .kind = 7 + round, .name = "q"};
    int mostlyZero[40] = {[1] = round};
    int table[] = {1, 2, 3, 4, 5, 6};
    printf("%s %d %d %d %d %d\n", local.name, local.corners[0].y, local.corners[1].x, local.corners[2].x, local.kind,
           local.depth);
    printf("%d %d %d\n", mostlyZero[1], mostlyZero[39], table[round + 4]++);
    mostlyZero[39] = 1;
  }
  typedef int shadow;
  {
    shadow shadow = 4;
    enum { point = 2 };
    struct point p = {point};
    printf("%d %d\n", shadow, p.x);
  }
  printf("%d %d %d\n", _Generic(2147483648, long: 1, long long: 2, default: 3),
         _Generic(0x80000000, unsigned: 1, default: 2), _Generic("a", char*: 1, const char*: 2));
  printf("%d %d %d %s\n", 'a', '\377', (bool)0.1, __func__);
}

typedef union {
  int* number;
  const char* text;
} either __attribute__((transparent_union));
static const char letters[] = "abc";
static char secondLetter = letters[1];
static int firstByte(either pointer) {
  return *pointer.text;
}
__attribute__((destructor(500))) static void rarities(void) {
  enum { level = 1 };
  int width = 2, (*rows)[width] = *&(int (*)[width]){(void*)sparse};
  // The formatter would take the attribute for the whole statement.
  // clang-format off
  if (sizeof(enum { level = 2 })) __attribute__((unused)) here: printf("%d ", level);
  // clang-format on
  printf("%d %d %c %d\n", level, firstByte(letters), secondLetter, rows[1][1]);
}
