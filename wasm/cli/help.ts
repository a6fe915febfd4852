// The text of --help, for the whole program or for one command.
import { compileFlags } from "./compile.js";
import { describeFlags, formatColumns } from "./flags.js";
import { rulesFlags } from "./rules.js";
import { runFlags } from "./run.js";
import { serveFlags } from "./serve-flags.js";

function runHelp(): string {
  return `Usage: passlens run FILE|- [options] [-- ARG...]

Interprets main, or the function that --function names. It simulates a kernel of CUDA C, or with --target ptx,
--grid or --block. The code runs as it is, unless a level or --passes is given.
The options for the input and the optimizer in 'passlens --help' work too.

Options:
${describeFlags(runFlags)}
An argument is a number, a buffer such as 'f32[64]', 'i32[]=1,2,3', 'f32[64]=iota' or 'u8[64]=random', or a struct
such as '{i32=1,f32=0.5}'. The buffers are printed as the run leaves them. Outside kernels, a vector or an aggregate
takes numbers with commas between, and a pointer a string too; 'string:a[1]' is one that looks like a buffer.

Examples:
  passlens run collatz.ll --check-each -- 27
  passlens run sum.ll -- 'i32[]=1,2,3' 3
  passlens run cuda.ll --grid 2 --block 4 -- 8 2.5 'f32[8]=iota' 'f32[8]=1'
`;
}

function serveHelp(): string {
  return `Usage: passlens serve [FILE] [options]

Serves the playground and the manual to this machine. The page shows FILE, and again whenever it changes.

Options:
${describeFlags(serveFlags)}`;
}

function rulesHelp(): string {
  return `Usage: passlens rules [options]

Lists the optimizer's rules, each under its reason. --disable takes their names, and --rules adds your own.

Options:
${describeFlags(rulesFlags)}
A rule is a name, a pattern, perhaps a condition, and a result:
  times-three: mul %x, 3 => add (shl %x, 1), %x
  low-bits: urem %x, C if is_power_of_2(C) => and %x, C - 1
`;
}

function mainHelp(): string {
  return `Passlens optimizes LLVM IR, C and CUDA C, and compiles them to assembly.
A file of C++, Rust or full CUDA goes through your own clang or rustc first.
A log that LLVM writes with -print-after-all or -print-changed is shown step by step.

Usage:
${formatColumns([
  ["passlens FILE|- [options]", "compile a file, or stdin"],
  ["passlens LOG [options]", "list a function's steps in LLVM's log, or emit them"],
  ["passlens run FILE|- [-- ARG...]", "interpret a function, or simulate a kernel"],
  ["passlens serve [FILE]", "open the playground, and follow the file as it changes"],
  ["passlens passes", "list the passes"],
  ["passlens rules [--check FILE]", "list the optimizer's rules, or check your own"],
  ["passlens targets", "list the targets"],
  ["passlens help run|serve|rules", "show that command's options"],
  ["passlens --version", "show the version"],
])}
Options:
${describeFlags(compileFlags)}
Examples:
  passlens sum.ll --target aarch64 -o sum.s
  passlens gcd.c -DNDEBUG -O0 --emit ir
  passlens sum.ll --passes 'sroa,loop-unroll<count=4>' --emit ir --remarks
  passlens gcd.c --llvm --emit html -o gcd.html

The habits of opt and llc work too, such as -mem2reg -S, -passes='print<domtree>', -dot-cfg and -mcpu=native.
Exit status: 0 done; 1 invalid input; 2 bad usage; 3 unsupported input; 4 a fault in Passlens.
`;
}

export function helpText(command?: string): string {
  const pages = new Map([
    ["run", runHelp],
    ["serve", serveHelp],
    ["rules", rulesHelp],
  ]);
  return (pages.get(command ?? "") ?? mainHelp)();
}
