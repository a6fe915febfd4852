import assert from "node:assert/strict";
import { test } from "node:test";
import { generateSignatures } from "../generate/signatures.mjs";
import {
  compileAndRun,
  cpuTargets,
  irFromC,
  machines,
  runExecutable,
  runTool,
  scratchFile,
  scratchPath,
} from "../support/index.mjs";

function compileWithGcc(source, target) {
  const { gcc, gccFlags } = machines[target];
  const object = scratchPath("peer.o");
  runTool(gcc, [...gccFlags, "-w", "-Wno-psabi", "-c", scratchFile("peer.c", source), "-o", object]);
  return object;
}

for (const target of cpuTargets()) {
  test(`generated signatures call gcc's code, and are called by it, on ${target}`, () => {
    const { callees, callers } = generateSignatures(1, target, 60);
    const objects = [callees, callers].map((source) => compileWithGcc(source, target));
    const oracle = scratchPath("oracle");
    runTool(machines[target].gcc, [...machines[target].gccFlags, ...objects, "-o", oracle]);
    const expected = runExecutable(oracle, target);
    assert.equal(compileAndRun(irFromC(callers, target), { target, inputs: [objects[0]] }), expected);
    assert.equal(compileAndRun(irFromC(callees, target), { target, inputs: [objects[1]] }), expected);
  });
}
