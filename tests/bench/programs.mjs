// The real C programs that the tests run and the benchmarks time. `rounds` makes LLVM's build run for about 0.3 s.
import { join } from "node:path";
import { root } from "../support/tools.mjs";

// The cross compilers find Debian's header-only libraries after their own headers.
export const programFlags = ["-idirafter", "/usr/include"];

export const programs = [
  { name: "stb_image", rounds: 60 },
  { name: "stb_image_write", rounds: 50 },
  { name: "stb_sprintf", rounds: 500 },
  { name: "xxhash", rounds: 2000 },
].map((program) => ({ ...program, path: join(root, "tests/bench/programs", `${program.name}.c`) }));
