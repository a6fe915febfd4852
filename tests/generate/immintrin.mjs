// A C program that calls the functions and macros of <immintrin.h>, up to AVX2, on seeded inputs, and prints a checksum of
// each one's results. The functions are those that clang's headers declare.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runTool } from "../support/index.mjs";

const headers = {
  sse: ["xmmintrin", "emmintrin", "pmmintrin", "tmmintrin", "smmintrin", "crc32intrin"],
  avx: ["avxintrin", "avx2intrin", "fmaintrin", "f16cintrin", "bmiintrin", "bmi2intrin", "lzcntintrin"],
};

// What these give is up to the processor or the compiler.
const isOpen = /rcp|rsqrt|undefined|cast\w+128_|_mm_pause/;

function functionsOf(header) {
  const text = readFileSync(
    join(runTool("clang-22", ["-print-resource-dir"]).trim(), "include", `${header}.h`),
    "utf8",
  );
  const pattern = /^static\s+__inline(?:__)?\s+([\w ]+?)\s+__DEFAULT\w+\s+(_\w+)\s*\(([^)]*)\)\s*\{/gm;
  return [...text.matchAll(pattern)]
    .filter(([whole, result, name]) => !/__m64|\*|void/.test(whole) && result !== "void" && !isOpen.test(name))
    .map(
      ([, , name, parameters]) =>
        `${name}(${parameters.split(",").map((text, index) => `IN(${text.trim().replace(/\s*\w+$/, "")}, ${index})`)})`,
    );
}

// In these, a to c are integer vectors, f and g float ones, and d and e double ones; a capital has 256 bits.
const calls = {
  sse: `
    ${[0, 1, 2, 3, 4].flatMap((mode) => [`_mm_round_ps(f,${mode})`, `_mm_round_pd(d,${mode})`, `_mm_round_ss(f,g,${mode})`, `_mm_round_sd(d,e,${mode})`]).join(" ")}
    _mm_dp_ps(f,g,0x7d) _mm_dp_pd(d,e,0x31) _mm_insert_ps(f,g,0x94) _mm_mpsadbw_epu8(a,b,5) _mm_alignr_epi8(a,b,5)
    _mm_clmulepi64_si128(a,b,0x10) _mm_blend_epi16(a,b,0x5c) _mm_shuffle_epi32(a,0x1b) _mm_slli_si128(a,3) _mm_extract_epi8(a,9)
    _mm_slli_epi16(a,3) _mm_srai_epi32(a,40) _mm_srli_epi64(a,300) _mm_sll_epi32(a,_mm_cvtsi32_si128(IN(int,3)&31))
    _mm_srai_epi16(a,IN(int,3)&15) _mm_lddqu_si128((void*)(input[0]+3)) (_mm_testz_si128(a,b)?IN(int,2):7)
    (_mm_testc_si128(a,a)?1:IN(int,2)) (_mm_sfence(),_mm_lfence(),_mm_mfence(),_mm_clflush(input),1)
    sum_words(1) sum_words(IN(char,3)) subtract_words(0) subtract_words(IN(char,3)&1)`,
  avx: `
    _mm256_round_ps(F,1) _mm256_round_pd(D,2) _mm256_dp_ps(F,G,0xf3) _mm256_mpsadbw_epu8(A,B,0x2e) _mm256_alignr_epi8(A,B,7)
    _mm256_permute4x64_epi64(A,0x4e) _mm256_permute2x128_si256(A,B,0x31) _mm256_slli_epi32(A,5) _mm256_srl_epi16(A,_mm_cvtsi32_si128(IN(int,3)&15))
    _mm256_sllv_epi32(A,B&31) _mm256_srlv_epi64(A,B&63) _mm256_srav_epi32(A,B&31) _mm256_lddqu_si256((void*)(input[0]+3))
    ${[0, 5, 8, 12, 17, 30].flatMap((order) => [`_mm256_cmp_ps(F,G,${order})`, `_mm_cmp_ss(f,g,${order})`, `_mm_cmp_sd(d,e,${order})`]).join(" ")}
    ${[0, 1, 2, 3, 4].flatMap((mode) => [`_mm_cvtps_ph(f,${mode})`, `_mm256_cvtps_ph(F,${mode})`]).join(" ")}
    ${["", "256"]
      .flatMap((width) => {
        const [vector, floats, doubles] = width ? "AFD" : "afd";
        const mask = width ? "B" : "b";
        return Object.entries({ ps: floats, pd: doubles, epi32: vector, epi64: vector }).flatMap(([suffix, data]) => {
          const narrowIndices = /pd|64/.test(suffix) ? "c" : width ? "C" : "c";
          const narrowData = /ps|32/.test(suffix) ? data.toLowerCase() : data;
          return [
            `_mm${width}_maskload_${suffix}((void*)input[2],${mask})`,
            `(_mm${width}_maskstore_${suffix}((void*)input[2],${mask},${data}),C)`,
            `_mm${width}_i32gather_${suffix}((void*)input[1],${narrowIndices}&0x700000007,8)`,
            `_mm${width}_mask_i64gather_${suffix}(${narrowData},(void*)input[1],(${width ? "C" : "c"}&15)-5,${narrowData},4)`,
          ];
        });
      })
      .join(" ")}
    ACROSS(A+B,_mm256_zeroupper()) ACROSS(A^B,_mm256_zeroall())`,
};

const prelude = `#include <immintrin.h>
  int printf(const char*, ...);
  static unsigned char input[32][64] __attribute__((aligned(32)));
  static unsigned long long state = 1, sum;
  static unsigned long long draw(void) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state ^ state >> 31;
  }
  __attribute__((noinline)) static void fill(int round) {
    static const double special[] = {0, -0.0, 0.5, 2.5, -1.5, 1e-7, 70000, 3e9, -3e19, __builtin_inf(), __builtin_nan(""), 1};
    for (int place = 0; place < 32 * 8; ++place) {
      unsigned long long* word = (unsigned long long*)input + place;
      if (place >= 32 && round > 0) break;
      const double first = draw() % 3 ? (long)(draw() % 4000 - 2000) / 7.0 : special[draw() % 12];
      const float pair[] = {first, special[draw() % 12]};
      *word = round % 4 == 0 ? draw() : round % 4 == 1 ? draw() & draw() & 0x8003000f801f0083 : 0;
      if (round % 4 > 1) __builtin_memcpy(word, round % 4 == 2 ? (void*)&first : pair, 8);
    }
  }
  // Any NaN stands for all.
  __attribute__((noinline)) static void note(const void* result, int size, int floatSize) {
    for (int place = 0; place < size; place += floatSize ? floatSize : size < 8 ? size : 8) {
      unsigned long long word = 0;
      __builtin_memcpy(&word, (char*)result + place, floatSize ? floatSize : size < 8 ? size : 8);
      const int isNan = floatSize == 4 ? (word & 0x7fffffff) > 0x7f800000 : floatSize == 8 && word << 1 > 0x7ffull << 53;
      sum = (sum ^ sum >> 29) * 1000003 + (isNan ? 1 : word);
    }
  }
  #define IN(Type, index) (*(Type*)input[index])
  #define CHAIN(name, step32, step64) static __m128i name(char carry) { \\
    unsigned long long* out = (void*)input[4]; \\
    unsigned low; \\
    carry = step64(carry, IN(long, 0), IN(long, 1), out); \\
    carry = step64(carry, IN(long, 2), -1, out + 1); \\
    carry = step32(carry, IN(int, 1), IN(int, 2), &low); \\
    return (__m128i){out[0] + carry, out[1] + low}; \\
  }
  CHAIN(sum_words, _addcarry_u32, _addcarry_u64)
  CHAIN(subtract_words, _subborrow_u32, _subborrow_u64)
  #define ACROSS(value, step) ({ __m256i kept = value; __asm__("" : "+x"(kept)); step; kept; })
  #define IS(result, Type) __builtin_types_compatible_p(__typeof__(result), Type)
  #define FLOAT_SIZE(r) (IS(r, __m128) || IS(r, __m256) || IS(r, float) ? 4 : IS(r, __m128d) || IS(r, __m256d) || IS(r, double) ? 8 : 0)`;

const inputs = {
  a: "__m128i, 0",
  b: "__m128i, 1",
  c: "__m128i, 2",
  f: "__m128, 0",
  g: "__m128, 1",
  d: "__m128d, 0",
  e: "__m128d, 1",
};

/** `sets` are among "sse" and "avx". */
export function immintrinProgram(sets, rounds) {
  const named = (call) =>
    call.replace(
      /\b[a-g]\b/gi,
      (name) => `IN(${name < "a" ? inputs[name.toLowerCase()].replace("128", "256") : inputs[name]})`,
    );
  const all = sets.flatMap((set) => [
    ...headers[set].flatMap(functionsOf),
    ...calls[set]
      .trim()
      .split(/[ \n]+/)
      .map(named),
  ]);
  const tries = all.map(
    (call, index) => `static void try${index}(void) { __auto_type r = ${call}; note(&r, sizeof r, FLOAT_SIZE(r)); }`,
  );
  return `${prelude}
    ${tries.join("\n")}
    static void (*const tries[])(void) = {${all.map((_, index) => `try${index}`)}};
    static const char* const names[] = {${all.map((call) => JSON.stringify(call.slice(0, 40)))}};
    int main(void) {
      static unsigned long long sums[${all.length}];
      for (int round = 0; round < ${rounds}; ++round) {
        fill(round);
        for (int index = 0; index < ${all.length}; ++index) {
          sum = sums[index];
          tries[index]();
          sums[index] = sum;
        }
      }
      for (int index = 0; index < ${all.length}; ++index) printf("%s %llx\\n", names[index], sums[index]);
    }`;
}
