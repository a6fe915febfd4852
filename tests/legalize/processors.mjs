// The x86-64 processors whose instructions differ, and how to run code on one that has no more than those.
import { readFileSync } from "node:fs";
import { link, tryTool } from "../support/index.mjs";

/** By our name, qemu's. */
export const x86Processors = {
  "x86-64": "qemu64,-sse3",
  core2: "Conroe",
  penryn: "Penryn",
  "x86-64-v2": "Nehalem",
  sandybridge: "SandyBridge",
  "x86-64-v3": "Haswell",
};

export const hostHasAvx2 = /\bavx2\b/.test(readFileSync("/proc/cpuinfo", "utf8"));

export function tryOnProcessor(executable, cpu, args = [], options = {}) {
  return tryTool("qemu-x86_64", ["-cpu", x86Processors[cpu], executable, ...args], { timeout: 60_000, ...options });
}

export function tryAssemblyOn(assembly, cpu) {
  return tryOnProcessor(link(assembly, "x86-64"), cpu);
}
