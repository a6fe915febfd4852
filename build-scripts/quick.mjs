// npm run quick [-- FILE.test.mjs...]
// A native build, with the unit tests, the file tests and any others that are named. It needs no Emscripten.
import { join } from "node:path";
import { installDebianPackages, nativePackages } from "./debian.mjs";
import { buildForDevelopment } from "./products.mjs";
import { root } from "./shell.mjs";
import { finish, runNodeTests, runUnitTests, stage } from "./stages.mjs";

const isBuilt = await stage("Native build", () => {
  installDebianPackages(nativePackages);
  buildForDevelopment();
});
if (isBuilt) {
  process.env.PASSLENS_NATIVE = join(root, "build/dev/passlens-native");
  await stage("Unit tests", () => runUnitTests("build/dev"));
  await stage("File tests", () => runNodeTests(["tests/files/files.test.mjs", ...process.argv.slice(2)], "dot"));
}
finish();
