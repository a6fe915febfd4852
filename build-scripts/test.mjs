// npm test
// Sets up, lints, builds and runs every test.
import { staticChecks } from "./checks.mjs";
import { installDebianPackages, testPackages } from "./debian.mjs";
import { buildAll, buildNative } from "./products.mjs";
import { findFiles } from "./shell.mjs";
import { finish, runNodeTests, runUnitTests, stage, startInBackground } from "./stages.mjs";
import { ensureNodeModules, findCatch2, findCmake, findEmscripten, findPtxas, findRustc } from "./toolchain.mjs";

// What is tested is what ships.
delete process.env.PASSLENS_NATIVE;

const ready = await stage("Set-up", () => {
  ensureNodeModules();
  installDebianPackages(testPackages);
  // Both clang-tidy and the builds need these, and only one may install them.
  findCmake();
  findCatch2();
  findEmscripten();
});
if (ready) {
  await stage("Rust and CUDA tools", () => {
    findRustc();
    findPtxas();
  });
  const slowCheck = "clang-tidy";
  const awaitSlowCheck = startInBackground(["build-scripts/lint.mjs", "--only", slowCheck]);
  for (const [name, check] of Object.entries(staticChecks()).filter(([name]) => name !== slowCheck)) {
    await stage(name, check);
  }
  if (await stage("Native build", buildNative)) {
    await stage("Unit tests", () => runUnitTests("build/native"));
  }
  if (await stage("Wasm, package and site build", buildAll)) {
    await stage("Node and browser tests", () => runNodeTests(findFiles(["tests"], /\.test\.mjs$/)));
  }
  await stage(`What is left of ${slowCheck}`, awaitSlowCheck);
}
finish();
