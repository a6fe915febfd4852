// Making IR for each CPU target, and assembling, linking and running the result: natively, or under qemu-user.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { findRustc, runTool, scratchFile, scratchPath, tryTool } from "./tools.mjs";

function cross(triple, prefix, emulator, flags, clangFlags = flags) {
  const runner = [emulator, "-L", `/usr/${prefix}`];
  const headers = [`/usr/${prefix}/include`, "/usr/include"];
  clangFlags = [`--target=${triple}`, ...clangFlags];
  return { triple, gcc: `${prefix}-gcc`, gccFlags: flags, clangFlags, runner, headers };
}

export const machines = {
  "x86-64": {
    triple: "x86_64-unknown-linux-gnu",
    gcc: "gcc",
    gccFlags: [],
    clangFlags: ["--target=x86_64-unknown-linux-gnu"],
    runner: [],
    headers: ["/usr/include/x86_64-linux-gnu", "/usr/include"],
  },
  aarch64: cross("aarch64-unknown-linux-gnu", "aarch64-linux-gnu", "qemu-aarch64", []),
  armv7: cross("armv7a-unknown-linux-gnueabihf", "arm-linux-gnueabihf", "qemu-arm", ["-marm", "-mfpu=neon"]),
  "armv7-soft": cross("armv7a-unknown-linux-gnueabi", "arm-linux-gnueabi", "qemu-arm", [
    "-marm",
    "-march=armv7-a",
    "-mfloat-abi=soft",
  ]),
};

/** Runs clang-22 for a target, and gives what it printed. */
export function clang(target, args, options) {
  return runTool("clang-22", [...machines[target].clangFlags, ...args], options);
}

/** IR for a C or C++ file. It is the front end's own, unless `optimized` lets LLVM's passes run. */
export function irFromFile(path, target = "x86-64", { flags = [], optimized = false } = {}) {
  const passes = optimized ? [] : ["-Xclang", "-disable-llvm-passes"];
  return clang(target, [
    "-O2",
    ...passes,
    "-fno-discard-value-names",
    "-w",
    ...flags,
    "-S",
    "-emit-llvm",
    path,
    "-o",
    "-",
  ]);
}

export function irFromC(source, target, options) {
  return irFromFile(scratchFile("source.c", source), target, options);
}

export function irFromCpp(source, target, options) {
  return irFromFile(scratchFile("source.cpp", source), target, options);
}

/** Unoptimized x86-64 IR for a Rust program, and the arguments that link its standard library. */
export function irFromRust(source, flags = []) {
  const rustc = findRustc();
  const args = ["-", "--edition=2021", "-O", "-Cno-prepopulate-passes", "-Ccodegen-units=1", "--emit=llvm-ir=-"];
  const libraries = runTool(rustc, ["--print", "target-libdir"]).trim();
  const standard = readdirSync(libraries).find((name) => /^libstd-.*\.so$/.test(name));
  const ir = runTool(rustc, [...args, ...flags], { input: source });
  return { ir, linkFlags: [join(libraries, standard), `-Wl,-rpath,${libraries}`] };
}

/** Assembles to an object file and gives its path; throws with the assembler's words. */
export function assemble(assembly, target) {
  const { gcc, gccFlags } = machines[target];
  const object = scratchPath("code.o");
  runTool(gcc, [...gccFlags, "-c", "-x", "assembler", "-", "-o", object], { input: assembly });
  return object;
}

/** Compiles C with a target's gcc or clang, and gives the object's path. */
export function objectFromC(source, target, { peer = "gcc", flags = [] } = {}) {
  const { gcc, gccFlags, clangFlags } = machines[target];
  const [program, ...own] = peer === "gcc" ? [gcc, ...gccFlags] : ["clang-22", ...clangFlags];
  const object = scratchPath("peer.o");
  runTool(program, [...own, "-w", "-Wno-psabi", "-fPIC", ...flags, "-c", scratchFile("peer.c", source), "-o", object]);
  return object;
}

/** Links files and flags with gcc, and gives the path of what it made. */
export function linkFiles(inputs, target) {
  const { gcc, gccFlags } = machines[target];
  const linked = scratchPath("program");
  runTool(gcc, [...gccFlags, "-w", ...inputs, "-lm", "-o", linked]);
  return linked;
}

/** Links with gcc and gives the executable's path. `inputs` are further C files, objects and flags such as -lstdc++. */
export function link(assembly, target, inputs = []) {
  return linkFiles([scratchFile("code.s", assembly), ...inputs], target);
}

/** Clang's own build of a C, C++ or IR file, as the oracle. Gives the executable's path. */
export function buildWithClang(path, target, { flags = ["-O2"], inputs = [] } = {}) {
  const object = scratchPath("oracle.o");
  clang(target, ["-w", "-fPIE", ...flags, "-c", path, "-o", object]);
  return linkFiles([object, ...inputs], target);
}

/** Runs an executable, and gives { status, signal, stdout, stderr } however it ends. */
export function tryExecutable(executable, target, args = [], options = {}) {
  const [program, ...rest] = [...machines[target].runner, executable, ...args];
  return tryTool(program, rest, { timeout: 60_000, ...options });
}

/** Runs an executable that must exit with 0, and gives what it printed. */
export function runExecutable(executable, target, args = [], options = {}) {
  const [program, ...rest] = [...machines[target].runner, executable, ...args];
  return runTool(program, rest, { timeout: 60_000, ...options });
}
