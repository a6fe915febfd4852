int printf(const char*, ...);
#define CASE __attribute__((noinline))
typedef float Floats __attribute__((vector_size(16)));
static int table[4] = {11, 22, 33, 44};

CASE long tied(long a, long b) {
  __asm__("add{q %1, %0| %0, %1}" : "+r"(a) : "re"(b) : "cc");
  return a;
}
CASE int immediates(int a) {
  __asm__("{roll %1, %0; addl %2, %0; leal %c2(%q0), %0; addl $%n2, %0|rol %0, %1; add %0, %2}"
          : "+r"(a)
          : "I"(5), "i"(1000)
          : "cc");
  return a;
}
CASE unsigned long fixed(unsigned long a, unsigned long b) {
  unsigned long low, high;
  __asm__("mul{q} %3" : "=a"(low), "=d"(high) : "0"(a), "r"(b) : "cc");
  __asm__("{shlq %%cl, %0|shl %0, cl}" : "+r"(high) : "c"((char)b) : "cc");
  return low ^ high;
}
CASE int early(int a) {
  int sum, same = a;
  __asm__("{movl $1, %0; addl %1, %0|mov %0, 1; add %0, %1}" : "=&r"(sum) : "r"(a) : "cc");
  __asm__("{incl %0; imull %1, %0|inc %0; imul %0, %1}" : "+&r"(same) : "r"(a) : "cc");
  return sum + same;
}
CASE int memory(int* p, int n) {
  int local = n, either = n, read;
  __asm__("{addl %2, %0; addl %2, %1|add %0, %2; add %1, %2}" : "+m"(p[1]), "+m"(local) : "r"(n) : "cc");
  __asm__("{addl %1, %0|add %0, %1}" : "+rm"(either) : "r"(n) : "cc");
  __asm__("{movl %1, %0; addl %H1, %0|mov %0, %1}" : "=&r"(read) : "m"(table[1]), "m"(table) : "cc");
  return local + either + read + p[1];
}
CASE int widths(int a) {
  __asm__("xchg %h0, %b0; bswap %k0; not %w0" : "+Q"(a));
  return a;
}
CASE int flags(int a, int b) {
  _Bool less, zero;
  __asm__("{subl %3, %0|sub %0, %3}" : "+r"(a), "=@ccl"(less), "=@ccnz"(zero) : "r"(b));
  return a * 4 + less * 2 + zero;
}
CASE float vectors(Floats v, double d, long bits) {
  long back;
  __asm__("mulps %0, %0" : "+x"(v));
  __asm__("sqrtsd %0, %0" : "+x"(d));
  __asm__("paddq %0, %0" : "=x"(back) : "0"(bits));
  return v[0] + v[3] + d + back;
}
CASE long clobbers(long a, long b, double c) {
  __asm__ volatile(
      "{xorl %%ebx, %%ebx; xorl %%edi, %%edi; xorl %%r12d, %%r12d; xorps %%xmm0, %%xmm0|xor ebx, ebx; xor edi, edi; "
      "xor r12d, r12d; xorps xmm0, xmm0}" ::
          : "rbx", "rdi", "r12", "xmm0", "cc");
  return a * b + c;
}
static inline __attribute__((always_inline)) int labels(int n) {
  __asm__("test %0, %0; jns .Ldone%=\n\tneg %0\n.Ldone%=:" : "+r"(n) : : "cc");
  return n;
}
CASE long crowded(long* p) {
  long sum = p[0];
  __asm__(
      "{add %1, %0; xor %2, %0; add %3, %0; sub %4, %0; add %5, %0; xor %6, %0; add %7, %0; sub %8, %0; add %9, %0; "
      "xor %10, %0|add %0, %10}"
      : "+&r"(sum)
      : "r"(p[1]), "r"(p[2]), "r"(p[3]), "r"(p[4]), "r"(p[5]), "r"(p[6]), "r"(p[7]), "r"(p[8]), "r"(p[9]), "r"(p[10])
      : "cc");
  return sum;
}
CASE long systemCall(void) {
  long result;
  register long spare __asm__("r10") = 0;
  __asm__ volatile("syscall"
                   : "=a"(result)
                   : "a"(1L), "D"(1L), "S"("written\n"), "d"(8L), "r"(spare)
                   : "rcx", "r11", "memory");
  return result;
}

int main(int count, char** words) {
  long numbers[11], kept = systemCall();
  for (int i = 0; i < 11; i++) {
    numbers[i] = i * i * 1000003 + count;
  }
  for (int i = count; i < 4; i++) {
    int pair[2] = {i, -7 * i};
    kept = kept * 31 + clobbers(kept, i, 2.5) + labels(-i) + labels(i - 2);
    printf("%ld %d %lx %d %d %x %d %g %ld %ld\n", tied(i, 40), immediates(i), fixed(-i, 1234567 + i), early(i + 4),
           memory(pair, i), widths(0x12345678 * i), flags(i, 2), vectors((Floats){i, 2, 3, 4}, 16 * i, i), kept,
           crowded(numbers));
  }
}
