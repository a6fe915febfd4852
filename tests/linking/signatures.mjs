// Our callers must agree with a peer's callees, and our callees with its callers.
import assert from "node:assert/strict";
import { generateSignatures } from "../generate/signatures.mjs";
import { compileAndRun, irFromC, linkFiles, objectFromC, runExecutable } from "../support/index.mjs";

export const peers = ["gcc", "clang"];

export function checkSignatures(seed, target, peer, count) {
  const { callees, callers } = generateSignatures(seed, target, peer, count);
  const [theirCallees, theirCallers] = [callees, callers].map((source) => objectFromC(source, target, { peer }));
  const expected = runExecutable(linkFiles([theirCallees, theirCallers], target), target);
  assert.equal(compileAndRun(irFromC(callers, target), { target, inputs: [theirCallees] }), expected);
  assert.equal(compileAndRun(irFromC(callees, target), { target, inputs: [theirCallers] }), expected);
}
