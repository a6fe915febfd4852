// The processor that `-mcpu=native` stands for: the best of those that give different code and that this machine runs.
import { readFileSync } from "node:fs";
import { UsageError } from "./flags.js";

const secondLevel = ["ssse3", "sse4_1", "sse4_2", "popcnt", "cx16"];

/** Best first, with the features as Linux names them. */
const cpus: Record<string, Record<string, string[]>> = {
  x64: {
    "x86-64-v3": [...secondLevel, "avx", "avx2", "bmi1", "bmi2", "f16c", "fma", "abm", "movbe"],
    "x86-64-v2": secondLevel,
    "x86-64": [],
  },
  arm64: { "cortex-a76": ["atomics", "asimddp", "asimdhp", "crc32", "lrcpc"], generic: [] },
};

export function nativeCpu(): string {
  if (process.platform !== "linux" || !cpus[process.arch]) {
    throw new UsageError("'native' is known only on Linux for x86-64 and AArch64; name a CPU, such as x86-64-v3");
  }
  const features = new Set(readFileSync("/proc/cpuinfo", "utf8").split(/\s+/));
  const choices = Object.entries(cpus[process.arch]).filter(([, needs]) => needs.every((name) => features.has(name)));
  return choices[0][0];
}
