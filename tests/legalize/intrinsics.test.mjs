// The intrinsics that touch memory or call libm, which the generated operations leave out.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  buildWithClang,
  compileAndRun,
  compileOrThrow,
  cpuTargets,
  interpret,
  runExecutable,
  scratchFile,
} from "../support/index.mjs";

function program() {
  const lines = [];
  const show = (type, text) => {
    const number = lines.length;
    const widened =
      type === "double"
        ? `fadd double %v${number}, 0.0`
        : type === "i32"
          ? `sitofp i32 %v${number} to double`
          : `fpext ${type} %v${number} to double`;
    lines.push(
      `%v${number} = ${text}`,
      `%w${number} = ${widened}`,
      `call i32 (ptr, ...) @printf(ptr @format, double %w${number})`,
    );
  };
  const showCells = () => {
    for (let cell = 0; cell < 12; cell++) {
      show("i32", `load i32, ptr getelementptr (i32, ptr @cells, i32 ${cell})`);
    }
  };
  for (const type of ["half", "float", "double"]) {
    const x = `${type} %${type}`;
    lines.push(`%${type} = sitofp i32 %argc to ${type}`);
    for (const name of "sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10".split(" ")) {
      show(type, `call ${type} @llvm.${name}(${x})`);
    }
    show(type, `call ${type} @llvm.atan2(${x}, ${type} 2.0)`);
    show(type, `call ${type} @llvm.pow(${type} 2.5, ${x})`);
    show(type, `call ${type} @llvm.powi(${type} 2.5, i32 %three)`);
    show(type, `call ${type} @llvm.ldexp(${x}, i32 %three)`);
    show("i32", `call i32 @llvm.lround(${type} -2.5)`);
    for (const [name, second] of [
      ["frexp", "i32"],
      // Clang fails on `modf` of a `half`.
      ...(type === "half" ? [] : [["modf", type]]),
      ["sincos", type],
    ]) {
      const pair = `{ ${type}, ${second} } %${name}.${type}`;
      lines.push(`%${name}.${type} = call { ${type}, ${second} } @llvm.${name}(${type} 5.25)`);
      show(type, `extractvalue ${pair}, 0`);
      show(second, `extractvalue ${pair}, 1`);
    }
  }
  const mask = "<3 x i1> %mask";
  const steps = [
    "%pointers = getelementptr i32, ptr @cells, <3 x i32> <i32 7, i32 99999999, i32 2>",
    `%gathered = call <3 x i32> @llvm.masked.gather(<3 x ptr> align 4 %pointers, ${mask}, <3 x i32> splat (i32 -1))`,
    `call void @llvm.masked.store(<3 x i32> %gathered, ptr align 4 @cells, ${mask})`,
    `%expanded = call <3 x i32> @llvm.masked.expandload(ptr @cells, ${mask}, <3 x i32> zeroinitializer)`,
    `call void @llvm.masked.scatter(<3 x i32> %expanded, <3 x ptr> align 4 %pointers, ${mask})`,
    `call void @llvm.masked.compressstore(<3 x i32> %gathered, ptr getelementptr (i8, ptr @cells, i32 40), ${mask})`,
    "call void @llvm.memmove(ptr getelementptr (i8, ptr @cells, i32 4), ptr @cells, i32 31, i1 false)",
    "call void @llvm.memcpy(ptr @cells, ptr getelementptr (i8, ptr @cells, i32 24), i32 23, i1 true)",
    "call void @llvm.memset(ptr getelementptr (i8, ptr @cells, i32 1), i8 %byte, i32 27, i1 false)",
  ];
  for (const step of steps) {
    lines.push(step);
    if (step.startsWith("call")) {
      showCells();
    }
  }
  return `@format = constant [6 x i8] c"%.9g\\0A\\00"
    @cells = global [12 x i32] [${Array.from({ length: 12 }, (_, cell) => `i32 ${cell + 10}`)}]
    define i32 @main(i32 %argc, ptr %argv) {
      %three = add i32 %argc, 2
      %byte = trunc i32 %three to i8
      %five = add i8 %byte, 2
      %bits = trunc i8 %five to i3
      %mask = bitcast i3 %bits to <3 x i1>
      ${lines.join("\n")}
      ret i32 0
    }`;
}

const source = program();
const expected = runExecutable(
  buildWithClang(scratchFile("oracle.ll", compileOrThrow(source, { optLevel: 0, emit: "ir" })), "x86-64", {
    flags: ["-O0"],
  }),
  "x86-64",
).split("\n");

// The last bit of a transcendental function differs among libraries.
function expectClose(output) {
  const lines = output.split("\n");
  assert.equal(lines.length, expected.length);
  for (const [index, line] of lines.entries()) {
    const slack = Number.isInteger(Number(expected[index])) ? 0 : Math.abs(expected[index]) * 2e-7;
    assert.ok(Math.abs(line - expected[index]) <= slack, `line ${index} is ${line}, not ${expected[index]}`);
  }
}

test("interpreted, they do what clang's build does", () => expectClose(interpret(source).output));

for (const target of cpuTargets()) {
  test(`${target}: they do what clang's build does`, () => {
    expectClose(compileAndRun(source, { target, optLevel: 0 }));
    expectClose(interpret(compileOrThrow(source, { target, optLevel: 0, emit: "legal-ir" })).output);
  });
}
