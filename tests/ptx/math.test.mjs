// The runtime's mathematics on the simulator.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compileOrThrow, launch } from "../support/index.mjs";
import { bounds, checkAccuracy, kernelFor, kernelsFor } from "./math.mjs";
import { assemble } from "./tools.mjs";

for (const [name, limits] of Object.entries(bounds)) {
  test(`${name} is within ${limits.join(" and ")} units in the last place, under each of its names`, (context) => {
    for (const texts of kernelsFor(name)) {
      assert.equal(new Set(texts.map((text) => text.replace(/\$\d+/g, ""))).size, 1);
      assemble(texts[0], ["-arch=sm_80", "-O0"]);
    }
    context.diagnostic(checkAccuracy(name, launch).join("; "));
  });
}

test("no `float` function computes in `double`, or has local memory", () => {
  for (const name of Object.keys(bounds)) {
    assert.doesNotMatch(kernelsFor(name)[0][0], /\.f64|\.local/, name);
  }
});

test("under `afn`, and as `__nv_fast_*`, a function is the hardware's approximation", () => {
  const exact = { exp2: (x) => 2 ** x, exp10: (x) => 10 ** x };
  for (const name of ["sqrt", "sin", "cos", "tan", "tanh", "exp", "exp2", "exp10", "log", "log2", "log10"]) {
    for (const [callee, flags] of [
      [`llvm.${name}`, "afn"],
      [`${name}f`, "fast"],
      [`__nv_fast_${name}f`, ""],
    ]) {
      const ptx = compileOrThrow(kernelFor(name, callee, "float", flags), { target: "ptx" });
      assert.match(ptx, /\.approx/, callee);
      assert.doesNotMatch(ptx, /call/, callee);
      const { buffers } = launch(ptx, { arguments: [Float32Array.of(0.75, 0), new Float32Array(1)] });
      assert.ok(Math.abs(buffers[1][0] / (exact[name] ?? Math[name])(0.75) - 1) < 1e-6, callee);
    }
  }
  const onVolta = compileOrThrow(kernelFor("tanh", "llvm.tanh", "float", "afn"), { target: "ptx", gpu: "sm_70" });
  assert.doesNotMatch(onVolta, /tanh\.approx/);
});
