// npm test
// Sets up, lints, builds and runs every test.
import { staticChecks } from "./checks.mjs";
import { installDebianPackages, testPackages } from "./debian.mjs";
import { buildAll, buildNative } from "./products.mjs";
import { findFiles } from "./shell.mjs";
import { finish, runNodeTests, runUnitTests, stage } from "./stages.mjs";
import { ensureNodeModules, findPtxas, findRustc } from "./toolchain.mjs";

// What is tested is what ships.
delete process.env.PASSLENS_NATIVE;

const ready = await stage("Set-up", () => {
  ensureNodeModules();
  installDebianPackages(testPackages);
});
if (ready) {
  await stage("Rust and CUDA tools", () => {
    findRustc();
    findPtxas();
  });
  for (const [name, check] of Object.entries(staticChecks())) {
    await stage(name, check);
  }
  if (await stage("Native build", buildNative)) {
    await stage("Unit tests", () => runUnitTests("build/native"));
  }
  if (await stage("Wasm, package and site build", buildAll)) {
    await stage("Node and browser tests", () => runNodeTests(findFiles(["tests"], /\.test\.mjs$/)));
  }
}
finish();
