// gcc's `gcc.dg/vect`: for each target's baseline, for its best processor, and with every loop vectorized that can be,
// before any is unrolled away.
// Usage: node tests/sweeps/vect.mjs [TARGETS [PATTERN]]
import { catalog, cpuTargets } from "../support/index.mjs";
import { sweepGccPrograms } from "./gcc-programs.mjs";

const [targets = cpuTargets().join(","), pattern = ""] = process.argv.slice(2);
sweepGccPrograms({
  folder: "gcc.dg/vect",
  flags: ["-std=gnu99", "-Wno-implicit-function-declaration", "-Wno-implicit-int", "-Wno-incompatible-pointer-types"],
  targets,
  pattern,
  optionSetsFor(target) {
    const cpu = catalog()
      .targets.find(({ name }) => name === target)
      .cpus.at(-1)?.name;
    return [{}, { cpu }, { cpu, disable: "loop-unroll", enable: "loop-vectorize<width=4>" }];
  },
});
