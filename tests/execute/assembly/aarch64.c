int printf(const char*, ...);
#define CASE __attribute__((noinline))
typedef float Floats __attribute__((vector_size(16)));
typedef short Shorts __attribute__((vector_size(8)));
static int table[4] = {11, 22, 33, 44};

CASE long tied(long a, long b) {
  __asm__("add %0, %0, %1; add %0, %0, %2; eor %0, %0, %x3" : "+r"(a) : "rI"(b), "rI"(4096L), "rZ"(0L));
  return a;
}
CASE int immediates(int a) {
  __asm__("and %w0, %w0, %1; add %w0, %w0, %2; add %w0, %w0, %w3" : "+r"(a) : "K"(0xff), "i"(1000), "rI"(123456));
  return a;
}
CASE int early(int a) {
  int sum, same = a;
  __asm__("mov %w0, #1; add %w0, %w0, %w1" : "=&r"(sum) : "r"(a));
  __asm__("add %w0, %w0, #1; mul %w0, %w0, %w1" : "+&r"(same) : "r"(a));
  return sum + same;
}
CASE int memory(int* p, int n) {
  int local = n, read, *address;
  __asm__("ldr %w0, %2; add %w0, %w0, %w3; str %w0, %1" : "=&r"(read), "=m"(local) : "Q"(p[1]), "r"(n));
  __asm__("adrp %0, %1; add %0, %0, :lo12:%1" : "=r"(address) : "S"(&table[2]));
  return local + read + *address;
}
CASE int flags(int a, int b) {
  int less, same;
  __asm__("subs %w0, %w0, %w3" : "+r"(a), "=@cclt"(less), "=@cceq"(same) : "r"(b));
  return a * 4 + less * 2 + same;
}
CASE float vectors(Floats v, double d, long bits, float f) {
  Shorts s = {bits, 2, 3, 4};
  __asm__("fmul %0.4s, %0.4s, %1.s[0]" : "+w"(v) : "x"((Floats){f}));
  __asm__("fsqrt %d0, %d0" : "+w"(d));
  __asm__("add %d0, %d0, %d0" : "+w"(bits));
  __asm__("mul %0.4h, %0.4h, %0.4h" : "+w"(s));
  __asm__("eor %w0, %w0, #0x80000000" : "+r"(f));
  return v[0] + v[3] + d + bits + s[0] + s[3] + f;
}
CASE long clobbers(long a, long b, double c) {
  __asm__ volatile("mov x0, #0; mov x19, #0; mov x30, #0; movi v0.16b, #0; movi v8.16b, #0" ::
                       : "x0", "x19", "x30", "v0", "v8");
  return a * b + c;
}
static inline __attribute__((always_inline)) int labels(int n) {
  __asm__("tbz %w0, #31, .Ldone%=\n\tneg %w0, %w0\n.Ldone%=:" : "+r"(n));
  return n;
}
CASE long crowded(long* p) {
  long sum = p[0];
  __asm__("madd %0, %1, %2, %0; madd %0, %3, %4, %0; msub %0, %5, %6, %0; madd %0, %7, %8, %0; msub %0, %9, %10, %0"
          : "+&r"(sum)
          : "r"(p[1]), "r"(p[2]), "r"(p[3]), "r"(p[4]), "r"(p[5]), "r"(p[6]), "r"(p[7]), "r"(p[8]), "r"(p[9]),
            "r"(p[10]));
  return sum;
}
CASE long systemCall(void) {
  register long number __asm__("x8") = 64, file __asm__("x0") = 1, length __asm__("x2") = 8;
  register const char* text __asm__("x1") = "written\n";
  __asm__ volatile("svc #0" : "+r"(file) : "r"(number), "r"(text), "r"(length) : "memory");
  return file;
}

int main(int count, char** words) {
  long numbers[11], kept = systemCall();
  double half = count * 0.5;
  for (int i = 0; i < 11; i++) {
    numbers[i] = i * i * 1000003 + count;
  }
  for (int i = count; i < 4; i++) {
    int pair[2] = {i, -7 * i};
    kept = kept * 31 + clobbers(kept, i, half += 3) + labels(-i) + labels(i - 2);
    printf("%ld %d %d %d %d %g %ld %ld\n", tied(i, 40), immediates(i * 99), early(i + 4), memory(pair, i), flags(i, 2),
           vectors((Floats){i, 2, 3, 4}, 16 * i, i, half), kept, crowded(numbers));
  }
}
