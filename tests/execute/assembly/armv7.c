int printf(const char*, ...);
#define CASE __attribute__((noinline))
typedef int Ints __attribute__((vector_size(16)));
typedef short Shorts __attribute__((vector_size(8)));

CASE int tied(int a, int b) {
  __asm__("add %0, %0, %1; add %0, %0, %2; eor %0, %0, %3" : "+r"(a) : "rI"(b), "rI"(4096), "rI"(0x12345));
  return a;
}
CASE int immediates(int a) {
  __asm__("bic %0, %0, #%B1; add %0, %0, #%c2; lsl %0, %0, %3" : "+r"(a) : "K"(~0xf0), "i"(1000), "M"(3));
  return a;
}
CASE int early(int a) {
  int sum, same = a;
  __asm__("mov %0, #1; add %0, %0, %1" : "=&r"(sum) : "r"(a));
  __asm__("add %0, %0, #1; mul %0, %0, %1" : "+&r"(same) : "r"(a));
  return sum + same;
}
CASE int memory(int* p, int n) {
  int local = n, read;
  __asm__("ldr %0, %2; add %0, %0, %3; str %0, %1" : "=&r"(read), "=m"(local) : "Q"(p[1]), "r"(n));
  return local + read;
}
CASE long long pairs(long long sum, int a, long long* p) {
  long long read;
  __asm__("smlal %Q0, %R0, %1, %1" : "+r"(sum) : "r"(a));
  __asm__("ldrd %0, %H0, %1" : "=r"(read) : "Q"(*p));
  return sum + read;
}
CASE float vectors(Ints v, double d, int bits, float f) {
  Shorts s = {bits, 2, 3, 4};
  __asm__("vmul.i32 %q0, %q0, %q0; vswp %e0, %f0" : "+w"(v));
  __asm__("vsqrt.f64 %P0, %P0" : "+w"(d));
  __asm__("vcvt.f32.s32 %0, %1" : "=t"(f) : "t"(bits + (int)f));
  __asm__("vmul.i16 %P0, %P0, %P1[1]" : "+w"(s) : "x"(s));
  __asm__("eor %0, %0, #0x80000000" : "+r"(f));
  return v[0] + v[3] + d + s[0] + s[3] + f;
}
CASE int clobbers(int a, int b, double c) {
  __asm__ volatile("mov r0, #0; mov r4, #0; mov lr, #0; vmov.i32 q0, #0; vmov.i32 d8, #0" ::
                       : "r0", "r4", "lr", "q0", "d8");
  return a * b + c;
}
static inline __attribute__((always_inline)) int labels(int n) {
  __asm__("cmp %0, #0; bge .Ldone%=\n\trsb %0, %0, #0\n.Ldone%=:" : "+r"(n) : : "cc");
  return n;
}
CASE int crowded(int* p) {
  int sum = p[0];
  __asm__("mla %0, %1, %2, %0; mla %0, %3, %4, %0; mls %0, %5, %6, %0; mla %0, %7, %8, %0; mls %0, %9, %10, %0"
          : "+&r"(sum)
          : "r"(p[1]), "r"(p[2]), "r"(p[3]), "r"(p[4]), "r"(p[5]), "r"(p[6]), "r"(p[7]), "r"(p[8]), "r"(p[9]),
            "r"(p[10]));
  return sum;
}
CASE int systemCall(void) {
  register int number __asm__("r7") = 4, file __asm__("r0") = 1, length __asm__("r2") = 8;
  register const char* text __asm__("r1") = "written\n";
  __asm__ volatile("svc #0" : "+r"(file) : "r"(number), "r"(text), "r"(length) : "memory");
  return file;
}

int main(int count, char** words) {
  int numbers[11], kept = systemCall();
  long long wide = 0x123456789LL * count;
  double half = count * 0.5;
  for (int i = 0; i < 11; i++) {
    numbers[i] = i * i * 1003 + count;
  }
  for (int i = count; i < 4; i++) {
    int pair[2] = {i, -7 * i};
    kept = kept * 31 + clobbers(kept, i, half += 3) + labels(-i) + labels(i - 2);
    printf("%d %d %d %d %llx %g %d %d\n", tied(i, 40), immediates(i * 99), early(i + 4), memory(pair, i),
           pairs(wide * i, -99999 * i, &wide), vectors((Ints){i, 2, 3, 4}, 16 * i, i, half), kept, crowded(numbers));
  }
}
