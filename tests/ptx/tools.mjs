// The outside tools that make and judge PTX.
import { join } from "node:path";
import { findPtxas, root, runTool, scratchFile, tryTool } from "../support/index.mjs";

const cudaFlags = [
  ...["-x", "cuda", "--cuda-device-only", "-nocudainc", "-nocudalib", "--cuda-gpu-arch=sm_80"],
  ...["-Xclang", "-target-feature", "-Xclang", "+ptx78", "-Wno-unknown-cuda-version"],
  ...["-include", join(root, "include/passlens.cuh"), "-S", "-emit-llvm", "-o", "-"],
];

/** The IR of a file of tests/ptx/kernels. */
export function cudaIr(file, level = "-O2", ...flags) {
  return runTool("clang-22", [...cudaFlags, level, ...flags, join(root, "tests/ptx/kernels", `${file}.cu`)]);
}

export function irFromCuda(source) {
  return runTool("clang-22", [...cudaFlags, "-std=c++17", "-O2", scratchFile("source.cu", source)]);
}

export const gpuFlags = ["-mcpu=sm_80", "-mattr=+ptx78"];

export function llcPtx(ir) {
  return runTool("llc-22", ["-O2", "-mtriple=nvptx64-nvidia-cuda", ...gpuFlags], { input: ir });
}

/** Throws unless ptxas accepts the text, and gives the registers that each kernel needs. */
export function assemble(ptx, flags = ["-arch=sm_80"]) {
  const file = scratchFile("module.ptx", ptx);
  const { status, stderr } = tryTool(findPtxas(), ["-v", ...flags, file, "-o", `${file}.o`]);
  if (status !== 0) {
    throw new Error(`ptxas refuses it:\n${stderr}`);
  }
  const entries = stderr.matchAll(/Compiling entry function '(\w+)'[\s\S]*?Used (\d+) registers/g);
  return new Map(Array.from(entries, ([, name, count]) => [name, Number(count)]));
}

/** Runs a CPU program's `main` as a kernel of one thread, with its `printf` on top of `vprintf`. */
export function mainAsKernel(ir) {
  // llc takes a large array to be more aligned than it declares it.
  const aligned = ir.replace(/^@memory = .*/m, "$&, align 16");
  // The `va_list` below is PTX's, and not that of the CPU's triple.
  const anywhere = aligned.replace(/^target triple = .*/m, "");
  return `${anywhere.replace(/^declare [^@]*@printf\(.*/m, "declare i32 @vprintf(ptr, ptr)")}
define i32 @printf(ptr %format, ...) noinline {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %arguments = load ptr, ptr %list
  %count = call i32 @vprintf(ptr %format, ptr %arguments)
  ret i32 %count
}
define ptx_kernel void @start() {
  call i32 @main()
  ret void
}
`;
}
