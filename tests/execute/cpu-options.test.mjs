// How `--cpu` and `--features` stand to what the IR says.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, compileOrThrow } from "../support/index.mjs";

const withAttributes = (attributes, triple = "x86_64-unknown-linux-gnu") =>
  `target triple = "${triple}"\ndefine void @f() ${attributes} {\n  ret void\n}`;
const adopted = (source, options) => compileOrThrow(source, { emit: "ir", optLevel: 0, ...options });
const featuresOf = (ir) => /"target-features"="([^"]*)"/.exec(ir)?.[1];

test("a CPU takes the place of a function's own, but for what its system demands", () => {
  const source = withAttributes('"target-cpu"="haswell" "target-features"="+avx2,+reserve-r12"');
  const ir = adopted(source, { cpu: "nehalem", features: "-popcnt" });
  assert.match(ir, /"target-cpu"="nehalem"/);
  assert.equal(featuresOf(ir), "+reserve-r12,-popcnt");
});

test("features alone are added to a function's own, unless those are another machine's", () => {
  const source = withAttributes('"target-cpu"="nehalem" "target-features"="+sse4.2"');
  assert.equal(featuresOf(adopted(source, { features: "+avx2" })), "+sse4.2,+avx2");
  const foreign = adopted(source, { target: "aarch64", features: "+lse" });
  assert.equal(featuresOf(foreign), "+lse");
  assert.doesNotMatch(foreign, /nehalem/);
});

test("a name in the wrong place is told where it belongs", () => {
  for (const [options, message] of [
    [{ target: "haswell" }, /is a CPU, and no target; give --target x86-64 --cpu haswell/],
    [{ cpu: "cortex-a76" }, /is a CPU of aarch64.*give --target aarch64/],
    [{ cpu: "native" }, /name a CPU/],
    [{ features: "avx2" }, /with its sign/],
  ]) {
    const { badOptions, diagnostics } = compile(withAttributes(""), options);
    assert.ok(badOptions);
    assert.match(diagnostics[0].message, message);
  }
});
