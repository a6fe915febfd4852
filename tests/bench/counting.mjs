// Exact counts of executed instructions, by a plugin of qemu.
import { join } from "node:path";
import { machines, root, runTool, scratchPath, tryTool } from "../support/index.mjs";

let plugin;

/** Gives what a run prints, and how many more instructions it executes than a run with the idle arguments. */
export function countInstructions(target, executable, args, idleArgs) {
  if (!plugin) {
    plugin = scratchPath("count.so");
    const source = join(root, "tests/bench/count_instructions.c");
    runTool("gcc", ["-std=c2x", "-O2", "-shared", "-fPIC", source, "-o", plugin]);
  }
  const [emulator, ...flags] = machines[target].runner;
  const [full, idle] = [args, idleArgs].map((words) =>
    tryTool(emulator, [...flags, "-plugin", plugin, executable, ...words.map(String)]),
  );
  const [total, setUp] = [full, idle].map(({ stderr }) => Number(/instructions: (\d+)/.exec(stderr)[1]));
  return { output: full.stdout, count: total - setUp };
}
