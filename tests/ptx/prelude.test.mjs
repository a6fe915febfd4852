// Each function of include/passlens.cuh against JavaScript, as clang compiles it and as our own front end does.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compileOrThrow, describeDiagnostics, launch } from "../support/index.mjs";
import { assemble, irFromCuda } from "./tools.mjs";

// The kernel reads these from memory, so that nothing is folded.
const [x, y, n, u] = [0.75, -2.5, -1234, 0x9e3779b1];
const lane = 5;
const wide = BigInt(u) * 0x10001n;

const likeMath = "sqrt floor ceil trunc exp log log2 log10 sin cos tan asin acos atan sinh cosh tanh".split(" ");
const unary = {
  ...Object.fromEntries(likeMath.map((name) => [name, Math[name]])),
  ...{ fabs: Math.abs, rint: Math.round, nearbyint: Math.round, round: Math.round },
  ...{ exp2: (a) => 2 ** a, exp10: (a) => 10 ** a, rsqrt: (a) => a ** -0.5 },
};
const binary = { pow: Math.pow, atan2: Math.atan2, fmin: Math.min, fmax: Math.max };
Object.assign(binary, { fmod: (a, b) => a % b, copysign: (a, b) => Math.abs(a) * Math.sign(b) });

/** Results that may be a few units of a float's last place out. */
const near = [
  ...Object.entries(unary).flatMap(([name, of]) => ["f(x)", "(x)", "(1.0 * x)"].map((end) => [name + end, of(x)])),
  ...Object.entries(binary).flatMap(([name, of]) =>
    ["f(x, y)", "(x, y)", "(x, 1.0 * y)"].map((end) => [name + end, of(x, y)]),
  ),
  ...["exp", "log", "log2", "sin", "cos", "tan"].map((name) => [`__${name}f(x)`, Math[name](x)]),
  ...["cbrt", "log1p", "expm1"].flatMap((name) =>
    [1, -1, 1e-7, 1e-9].map((scale) => [`${name}f(x * ${scale})`, Math[name](x * scale)]),
  ),
  // As tables of the function have them.
  ["erff(x)", 0.7111556336535151],
  ["erff(y)", -0.999593047982555],
  ["erff(x + x) * erff(n)", -0.9661051464753108],
  ["hypotf(x * 1e30f, y * 1e30f)", Math.hypot(x, y) * 1e30],
  ["__powf(x, y)", x ** y],
  ["__fdividef(x, y) + __fdiv_rn(x, y)", (2 * x) / y],
  ["__frcp_rn(x) + __fsqrt_rn(x)", 1 / x + Math.sqrt(x)],
  ["sincosf(x, &f, &g), f + 2 * g", Math.sin(x) + 2 * Math.cos(x)],
  ["__sincosf(x, &f, &g), f + 2 * g", Math.sin(x) + 2 * Math.cos(x)],
  ["sincos(x, &d, &e), d + 2 * e", Math.sin(x) + 2 * Math.cos(x)],
  ["pow(x, 2) + sqrt(-n)", x * x + Math.sqrt(-n)],
];

const shuffled = ["int", "unsigned", "long", "unsigned long", "long long", "unsigned long long", "float", "double"];
const exact = [
  ["sizeof(sqrt(x)) * 100 + sizeof(sqrt(n)) * 10 + sizeof(pow(x, n))", 488],
  ["fma(x, y, x) + fmaf(x, y, y) + fma(x, n, 1) + __fmaf_rn(x, x, x)", 2 * x * y + 2 * x + y + x * n + 1 + x * x],
  ["__fadd_rn(x, y) * __fsub_rn(x, y) * __fmul_rn(x, y)", (x + y) * (x - y) * x * y],
  ["ldexpf(x, 3) + ldexp(x, -1) + lrintf(y) * 10 + lroundf(y) * 100", x * 8.5 - 320],
  ["isnan(x) + 2 * isnan(sqrt(1.0 * y)) + 4 * isinf(x / 0) + 8 * isfinite(x) + 16 * signbit(y)", 30],
  ["__saturatef(y) + __saturatef(-y) + __int2float_rn(n)", 1 + n],
  ["__float2int_rn(y) + 10 * __float2int_rz(x) + 100 * __float2int_rd(y) + 1000 * __float2int_ru(x)", 698],
  ["min(n, 3) + max(x, y) + min(x, 0.5) + abs(n) + abs(y) + labs(n) + llabs(n)", x + 3 - 2 * n],
  ["min(n, u)", u],
  ["__popc(u) + 100 * __popcll(-1ULL * u)", 19 + 4600],
  ["__clz(-n) + 100 * __clzll(u) + 10000 * __clz(n - n)", 21 + 3200 + 320000],
  ["__ffs(n) + 100 * __ffsll((long long)u << 20)", 2102],
  ["__brev(u) + (__brevll(u) >> 32)", 2 * Number.parseInt([...u.toString(2)].reverse().join(""), 2)],
  ["__byte_perm(u, n, 0x7410)", 0xff2e79b1],
  ["__funnelshift_l(u, 1, 36) + 1.0 * __funnelshift_r(u, 1, 4)", 0x19 + 0x19e3779b],
  ["__mul24(n, 3) + 1.0 * __umul24(u, 2) + __sad(n, 1, 5) + __hadd(n, 2)", 3 * n + 0x3779b1 * 2 + 1240 - 616],
  ["__mulhi(n, 1 << 30) + 1.0 * __umulhi(u, 16)", -309 + 9],
  ["__umul64hi(u * 0x10001ULL, u * 0x10001ULL)", Number((wide * wide) >> 64n)],
  ["__int_as_float(__float_as_int(x) + (1 << 23)) + __uint_as_float(__float_as_uint(y) ^ 1U << 31)", 2 * x - y],
  ["__longlong_as_double(__double_as_longlong(x) + (1LL << 52))", 2 * x],
  ["h = __float2half_rn(x), __half2float(__hfma(__hneg(h), __hadd(h, h), __hdiv(__hmul(h, h), h)))", x - 2 * x * x],
  ...shuffled.map((type) => [`__shfl_sync(~0U, (${type})(own * 4099), 2, 4)`, 6 * 4099]),
  ["__shfl_up_sync(~0U, own * -0x100000001LL, 2) + __shfl_down_sync(~0U, own / 4.0, 1)", -3 * 0x100000001 + 1.5],
  ["__half2float(__shfl_xor_sync(~0U, __float2half(own), 3)) + __shfl_sync(~0U, (char)own, 9)", 15],
  ["__match_any_sync(~0U, own / 4) + __match_any_sync(~0U, own / 2 * 1e30)", 0xf0 + 0x30],
  ["__reduce_min_sync(~0U, own - 9) + __reduce_max_sync(~0U, own - 9) + __reduce_add_sync(~0U, own)", 13 + 496],
  ["__reduce_min_sync(~0U, own - 9U) + 1.0 * __reduce_max_sync(~0U, own - 9U)", 0xffffffff],
  ["__ldg(in) + __ldg((const double2*)in).y + __ldg((const uchar4*)in + 1).w + __ldg((const int2*)in).x", x + y + 0x3f],
  ["sizeof(char3) + 10 * alignof(short4) + 100 * alignof(double4) + warpSize", 1683 + 32],
  ["make_int3(n, 2, 3).x + make_double2(x, y).y + blockDim.x + gridDim.z + blockIdx.y", n + y + 33],
  ["sizes.z + 10 * dim3{u}.y + 100 * dim3{2, 3}.y + 1000 * dim3{blockDim}.x", 32311],
  ["__nanosleep(1), assert(n < 0), clock() >= 0 && clock64() >= 0", 1],
];

const rows = [...near, ...exact];
const source = `#include <assert.h>
extern "C" __global__ void probe(const double* in, double* out) {
  const float x = in[0], y = in[1];
  const int n = in[2], own = threadIdx.x;
  const unsigned u = in[3];
  float f, g;
  double d, e;
  half h;
  dim3 sizes;
  out += own * ${rows.length};
${rows.map(([expression], index) => `  out[${index}] = (${expression});`).join("\n")}
}`;

const frontEnds = { clang: () => [irFromCuda(source), {}], "our front end": () => [source, { language: "cuda" }] };
for (const [name, make] of Object.entries(frontEnds)) {
  test(`the prelude's functions, through ${name}`, () => {
    const [input, options] = make();
    const ptx = compileOrThrow(input, { target: "ptx", ...options });
    assemble(ptx, ["-arch=sm_80", "-O0"]);
    const buffers = [new Float64Array([x, y, n, u]), new Float64Array(32 * rows.length)];
    const result = launch(ptx, { grid: 1, block: 32, arguments: buffers });
    assert.equal(result.status, "ok", describeDiagnostics(result));
    const wrong = rows.flatMap(([expression, expected], index) => {
      const actual = result.buffers[1][lane * rows.length + index];
      const isRight = Math.abs(actual - expected) <= (index < near.length ? Math.abs(expected) * 4e-7 : 0);
      return isRight ? [] : [`${expression} is ${actual}, and not ${expected}`];
    });
    assert.deepEqual(wrong, []);
  });
}
