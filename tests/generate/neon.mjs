// A C program that calls the functions of <arm_neon.h> on seeded inputs, and prints a hash of each one's results.
import {
  buildWithClang,
  clang,
  compile,
  compileAndRun,
  interpret,
  irFromC,
  runExecutable,
  scratchFile,
} from "../support/index.mjs";

const flags = {
  aarch64: ["-march=armv8.2-a+dotprod", "-ffp-contract=off"],
  armv7: ["-mfpu=neon-vfpv4", "-ffp-contract=off"],
};

/** What we refuse: other kinds of element, scalars of saturating arithmetic, and a few that are seldom used. */
const leftOut = [
  /mf8|bf16|p64|p128/,
  /^v(q\w+|r?shl|sqadd|uqadd|abs|ca[gl][et])[bhsd]_/,
  /^v(mulx|sqadd|uqadd|recpx|cvtx)/,
  /^v(recpe|rsqrte)q?_u32/,
];

function readFunctions(target) {
  const text = clang(target, [...flags[target], "-E", "-P", "-x", "c", "-"], { input: "#include <arm_neon.h>" });
  const definitions = text.matchAll(/target\("(?:dotprod,)?neon"\)\)\) (\w+) (v\w+)\(([^)]*)\)/g);
  return [...definitions]
    .map(([, result, name, list]) => ({ result, name, parameters: list.split(", ").map((one) => one.split(" ")[0]) }))
    .filter(({ name }) => target === "aarch64" || !name.includes("dot"));
}

/** The header's macros, which take constants or addresses. */
function listMacros(target) {
  const calls = [];
  const add = (result, name, parameters, constant) => calls.push({ result, name, parameters, constant });
  for (const [suffix, stem] of [
    ["s", "int"],
    ["u", "uint"],
    ["f", "float"],
  ]) {
    for (const bits of suffix !== "f" ? [8, 16, 32, 64] : target === "aarch64" ? [32, 64] : [32]) {
      for (const q of ["", "q"]) {
        const lanes = (q ? 128 : 64) / bits;
        const shape = `${stem}${bits}x${lanes}`;
        const [vector, scalar, tail] = [`${shape}_t`, `${stem}${bits}_t`, `${suffix}${bits}`];
        for (const lane of new Set([0, lanes - 1])) {
          add(scalar, `vget${q}_lane_${tail}`, [vector], lane);
          add(vector, `vset${q}_lane_${tail}`, [scalar, vector], lane);
          add(vector, `vld1${q}_lane_${tail}`, [`${scalar}*`, vector], lane);
          add("void", `vst1${q}_lane_${tail}`, [`${scalar}*`, vector], lane);
          add(vector, `vext${q}_${tail}`, [vector, vector], lane);
        }
        add(vector, `vdup${q}_lane_${tail}`, [`${stem}${bits}x${64 / bits}_t`], 64 / bits - 1);
        if (suffix === "f" || bits === 16 || bits === 32) {
          const short = `${stem}${bits}x${64 / bits}_t`;
          add(vector, `vmul${q}_lane_${tail}`, [vector, short], 64 / bits - 1);
          if (bits < 64) {
            add(vector, `vmls${q}_lane_${tail}`, [vector, vector, short], 1);
          }
          if (suffix === "f" && target === "aarch64") {
            add(vector, `vfma${q}_lane_${tail}`, [vector, vector, short], 0);
          }
        }
        add(vector, `vld1${q}_${tail}`, [`${scalar}*`]);
        add(vector, `vld1${q}_dup_${tail}`, [`${scalar}*`]);
        add("void", `vst1${q}_${tail}`, [`${scalar}*`, vector]);
        for (const count of [2, 3, 4]) {
          const group = `${shape}x${count}_t`;
          add(group, `vld1${q}_${tail}_x${count}`, [`${scalar}*`]);
          add("void", `vst1${q}_${tail}_x${count}`, [`${scalar}*`, group]);
          if (target === "aarch64" || bits < 64 || !q) {
            add(group, `vld${count}${q}_${tail}`, [`${scalar}*`]);
            add("void", `vst${count}${q}_${tail}`, [`${scalar}*`, group]);
          }
        }
        if (suffix === "f") {
          for (const sign of ["int", "uint"]) {
            const [whole, name] = [`${sign}${bits}x${lanes}_t`, `${sign === "int" ? "s" : "u"}${bits}`];
            add(whole, `vcvt${q}_n_${name}_${tail}`, [vector], 5);
            add(vector, `vcvt${q}_n_${tail}_${name}`, [whole], bits);
          }
          continue;
        }
        for (const count of [1, bits / 2, bits]) {
          for (const name of ["shr", "rshr", "sra", "rsra", "sri", "shl", "qshl", "sli"]) {
            const parameters = /ra|i$/.test(name) ? [vector, vector] : [vector];
            add(vector, `v${name}${q}_n_${tail}`, parameters, name.includes("l") ? count - 1 : count);
          }
          if (suffix === "s") {
            add(`u${vector}`, `vqshlu${q}_n_${tail}`, [vector], count - 1);
          }
          if (!q && bits < 64) {
            const [wide, wideTail] = [`${stem}${bits * 2}x${lanes}_t`, `${suffix}${bits * 2}`];
            add(wide, `vshll_n_${tail}`, [vector], count);
            for (const name of ["shrn", "rshrn", "qshrn", "qrshrn", ...(suffix === "s" ? ["qshrun", "qrshrun"] : [])]) {
              add(name.endsWith("un") ? `u${vector}` : vector, `v${name}_n_${wideTail}`, [wide], count);
            }
          }
        }
      }
    }
  }
  return calls;
}

const driver = `
#include <arm_neon.h>
int printf(const char*, ...);
#define COPY(to, from) __builtin_memcpy(to, from, sizeof *(to))
static uint32_t state = 1;
static uint32_t draw(void) { state = state * 1664525 + 1013904223; return state >> 8; }
typedef union { uint8_t bytes[64]; float singles[16]; double doubles[8]; } Buffer;
Buffer in[4], out;
/* Integers near the ends of their range; floats of any kind, ordinary ones, or ones that fit an integer. */
__attribute__((noinline)) static void fill(Buffer* buffer, char kind) {
  static const uint8_t edges[] = {0, 1, 0x7f, 0x80, 0xff, 0xfe, 3, 17};
  static const double odd[] = {0, -0.0, __builtin_inf(), -__builtin_inf(), __builtin_nan(""), 2.5, -3.5, 3e19, 1e-40, -5e-39, 3e38, 1e-310};
  const uint32_t style = draw() % 3;
  for (int i = 0; i < 64; i++) buffer->bytes[i] = style == 0 ? draw() : style == 1 ? edges[draw() % 8] : draw() % 40 - 6;
  for (int i = 0; kind != 'i' && i < (kind == 'd' ? 8 : 16); i++) {
    double value = (draw() % 40000 - (kind == 'p' ? 0. : 20000.)) / 77;
    value = kind != 'p' && draw() % 3 == 0 ? odd[draw() % (kind == 'n' ? 8 : 12)] : value;
    if (kind == 'd') buffer->doubles[i] = value; else buffer->singles[i] = value;
  }
}
__attribute__((noinline)) static void check(const char* name, void (*call)(void), const char* kinds) {
  uint32_t hash = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    for (int i = 1; kinds[i]; i++) fill(&in[i - 1], kinds[i]);
    __builtin_memset(&out, 0, sizeof out);
    call();
    for (int i = 0; i < 16; i++) {
      if (kinds[0] == 'd' ? out.doubles[i / 2] != out.doubles[i / 2] : kinds[0] != 'i' && out.singles[i] != out.singles[i]) continue;
      uint32_t word;
      COPY(&word, &out.singles[i]);
      hash = (hash ^ word ^ hash >> 15) * 16777619;
    }
  }
  printf("%s %x\\n", name, hash);
}`;

/** Where ARMv7's IR has plain operations on floats, we keep the denormals that clang's code flushes. */
function kindOf(type, name, target) {
  if (!/^float(32|64)/.test(type)) {
    return "i";
  }
  const flushes = /^v(p?m[ia][nx]|padd|abd|ca|recp|rsqrt)/.test(name);
  const isConversion = name.startsWith("vcvt") && (target === "armv7" || name.includes("f16"));
  return type.startsWith("float64") ? "d" : isConversion ? "p" : target === "armv7" && !flushes ? "n" : "f";
}

function writeProgram(calls, target, trials) {
  const bodies = calls.map(({ result, name, parameters, constant }, index) => {
    const loads = parameters.map((type, at) =>
      type.endsWith("*")
        ? `${type} p${at} = (void*)&${result === "void" ? "out" : `in[${at}]`};`
        : `${type} p${at}; COPY(&p${at}, &in[${at}]);`,
    );
    const call = `${name}(${[...parameters.map((_, at) => `p${at}`), ...(constant === undefined ? [] : [constant])]})`;
    const finish = result === "void" ? call : `${result} r = ${call}; __builtin_memcpy(&out, &r, sizeof r)`;
    return `__attribute__((noinline)) void t${index}_${name}(void) { ${loads.join(" ")} ${finish}; }`;
  });
  const rows = calls.map(({ result, name, parameters }, index) => {
    const kinds = [result, ...parameters].map((type) => kindOf(type, name, target)).join("");
    return `{"${name}", t${index}_${name}, "${kinds}"},`;
  });
  return `#define TRIALS ${trials}${driver}\n${bodies.join("\n")}
    struct { const char* name; void (*call)(void); const char* kinds; } rows[] = {${rows.join("\n")} {0}};
    int main(void) { for (int i = 0; rows[i].name; i++) check(rows[i].name, rows[i].call, rows[i].kinds); }`;
}

export function neonCalls(target) {
  return [...readFunctions(target), ...listMacros(target)].filter(({ name }) => !leftOut.some((one) => one.test(name)));
}

/** Gives a line for each call where our code, or the interpreter, differs from clang's. */
export function checkNeon(calls, target, { trials = 12, optLevels = [2] } = {}) {
  const ir = irFromC(writeProgram(calls, target, trials), target, {
    flags: [...flags[target], "-O1"],
    optimized: true,
  });
  const { status, diagnostics } = compile(ir, { target, optLevel: 0 });
  if (status !== "ok") {
    return diagnostics.map(({ message, line }) => `${message}: ${ir.split("\n")[line - 1]}`);
  }
  const expected = runExecutable(
    buildWithClang(scratchFile("neon.ll", ir), target, { flags: ["-O1", ...flags[target]] }),
    target,
  ).split("\n");
  const run = interpret(ir, { optLevel: 0 });
  const outputs = [
    ...optLevels.map((optLevel) => [`-O${optLevel}`, compileAndRun(ir, { target, optLevel })]),
    [`the interpreter ${run.diagnostics.map(({ message }) => message)}`, Buffer.from(run.output).toString()],
  ];
  return outputs.flatMap(([who, output]) => {
    const lines = output.split("\n");
    const wrong = expected.filter((line, index) => line !== lines[index]).map((line) => line.split(" ")[0]);
    return wrong.length === 0 ? [] : [`${target}, ${who}: ${wrong.join(" ")}`];
  });
}
