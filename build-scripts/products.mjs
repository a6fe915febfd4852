// Builds each of the project's products. All are incremental.
import { chmodSync, copyFileSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { generateTypeScript } from "./schema/generate.mjs";
import { writeServiceWorker } from "./service-worker.mjs";
import { announce, outputOf, root, run } from "./shell.mjs";
import { findCatch2, findCmake, findEmscripten, nodeTool } from "./toolchain.mjs";

/**
 * @param {string} directory
 * @param {string[]} settings
 * @param {string[]} targets
 * @param {NodeJS.ProcessEnv} environment
 */
function buildWithCmake(directory, settings, targets, environment) {
  const { cmake, generator } = findCmake();
  const env = { NINJA_STATUS: "[%f/%t %es] ", ...environment };
  run(cmake, ["-S", ".", "-B", directory, ...generator, "--log-level=WARNING", ...settings], { env });
  run(cmake, ["--build", directory, "-j", String(availableParallelism()), "--target", ...targets], { env });
}

/**
 * The compiler's wasm module with its glue, and the C front end's, into dist/api. A quick build skips LTO and most optimization.
 * @param {{ quick?: boolean }} options
 */
export function buildWasm({ quick = Boolean(process.env.PASSLENS_QUICK) } = {}) {
  const { directory: emscripten, env } = findEmscripten();
  announce("Building the compiler to WebAssembly (the first build also makes Emscripten's libraries)");
  const directory = quick ? "build/wasm-quick" : "build/wasm";
  const settings = [
    `-DCMAKE_TOOLCHAIN_FILE=${join(emscripten, "cmake/Modules/Platform/Emscripten.cmake")}`,
    ...(quick ? ["-DCMAKE_BUILD_TYPE=Quick", "-DCMAKE_CXX_FLAGS_QUICK=-O1 -g2"] : ["-DCMAKE_BUILD_TYPE=Release"]),
  ];
  buildWithCmake(directory, settings, ["passlens-wasm", "passlens-c-wasm"], env);
  mkdirSync(join(root, "dist/api"), { recursive: true });
  for (const name of ["passlens.mjs", "passlens-c.wasm"]) {
    copyFileSync(join(root, directory, name), join(root, "dist/api", name));
  }
  const binaryen = outputOf(join(emscripten, "em-config"), ["BINARYEN_ROOT"], env).trim();
  const wasmSplit = join(binaryen, "bin/wasm-split");
  run(process.execPath, ["build-scripts/start-up-hints.mjs", wasmSplit, directory, "dist/api/passlens.wasm"]);
}

/**
 * Terser, which webpack minifies with, turns Embind's `var ptr = list.pop(); var del = list.pop(); del(ptr)` into
 * `list.pop()(list.pop())`, and so swaps the two. Taking both at once leaves it nothing to reorder.
 */
function protectGlueFromTerser() {
  const path = join(root, "dist/api/passlens.mjs");
  const twoPops = /var ptr\s*=\s*destructors\.pop\(\);\s*var del\s*=\s*destructors\.pop\(\);/;
  writeFileSync(path, readFileSync(path, "utf8").replace(twoPops, "var [del,ptr]=destructors.splice(-2);"));
}

/** The API, renderer, CLI, embed and plugins, into dist. */
export function buildPackage() {
  announce("Building the package");
  for (const folder of ["api", "cli", "demangle", "log", "render", "schema"]) {
    const directory = join(root, "dist", folder);
    mkdirSync(directory, { recursive: true });
    for (const stale of readdirSync(directory).filter((name) => /\.(js|ts)$/.test(name))) {
      rmSync(join(directory, stale));
    }
  }
  protectGlueFromTerser();
  generateTypeScript();
  run(nodeTool("tsc"), ["-p", "wasm"]);
  // A bundle that never loads the compiler, such as the embed's script, then leaves out the demangler's tables,
  // and one that shows no C leaves out its tokens.
  for (const folder of ["demangle", "log", "render"]) {
    writeFileSync(join(root, "dist", folder, "package.json"), '{ "type": "module", "sideEffects": false }\n');
  }
  for (const folder of ["api", "cli"]) {
    run(nodeTool("vite"), ["build", "--config", `wasm/${folder}/vite.config.ts`, "--logLevel", "warn"]);
  }
  writeFileSync(join(root, "dist/cli/package.json"), '{ "type": "commonjs" }\n');
  chmodSync(join(root, "dist/cli/main.js"), 0o755);
  buildEmbed();
}

/** The embed, the Markdown plugins and their types. They are made from the API in dist. */
function buildEmbed() {
  for (const folder of ["embed", "types"]) {
    rmSync(join(root, "dist", folder), { recursive: true, force: true });
  }
  // The embed's own script names the first two by their hashes.
  for (const script of ["passlens-worker", "passlens-editor", "passlens-embed", "frame"]) {
    run(nodeTool("vite"), ["build", "--config", "web/embed/vite.config.ts", "--mode", script, "--logLevel", "warn"]);
  }
  run(nodeTool("vite"), ["build", "--config", "web/markdown/vite.config.ts", "--logLevel", "warn"]);
  run(nodeTool("tsc"), ["-p", "web/tsconfig.types.json"]);
}

/** The static site without its manual, into dist/site. */
export function buildSite() {
  announce("Building the site");
  run(nodeTool("vite"), ["build", "--config", "web/vite.config.ts", "--logLevel", "warn"]);
  cpSync(join(root, "dist/embed"), join(root, "dist/site/embed"), { recursive: true });
  // This comes last, since it lists the site's files.
  writeServiceWorker(join(root, "dist/site"));
}

/** The manual, into the built site. */
export function buildManual() {
  announce("Building the manual");
  run(nodeTool("vitepress"), ["build", "docs"]);
  writeServiceWorker(join(root, "dist/site"));
}

export function buildAll() {
  buildWasm();
  buildPackage();
  buildSite();
  buildManual();
}

/**
 * The unit tests, the native driver and the printer of C's tokens.
 * @param {string} directory
 * @param {string[]} settings
 */
function buildWithTests(directory, settings) {
  const common = [
    "-DCMAKE_CXX_COMPILER=clang++-22",
    "-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld-22",
    `-DCMAKE_PREFIX_PATH=${findCatch2()}`,
    "-DCMAKE_REQUIRE_FIND_PACKAGE_Catch2=ON",
  ];
  buildWithCmake(
    directory,
    [...common, ...settings],
    ["passlens-unit", "passlens-native", "passlens-c-tokens"],
    process.env,
  );
}

export function buildNative() {
  announce("Building the unit tests under the sanitizers");
  buildWithTests("build/native", [
    "-DCMAKE_BUILD_TYPE=Checked",
    // Optimizing instrumented code takes longer than it saves the tests.
    "-DCMAKE_CXX_FLAGS_CHECKED=-O0 -gline-tables-only -D_GLIBCXX_ASSERTIONS",
    "-DPASSLENS_SANITIZE=ON",
    "-DPASSLENS_WERROR=ON",
  ]);
}

/** Quick to rebuild, and fast enough for sweeps and profiles. */
export function buildForDevelopment() {
  buildWithTests("build/dev", ["-DCMAKE_BUILD_TYPE=Dev", "-DCMAKE_CXX_FLAGS_DEV=-O1"]);
}

/**
 * Fuzzers under the sanitizers, into build/fuzz.
 * @param {string[]} targets
 */
export function buildFuzzers(targets) {
  announce("Building the fuzzers");
  const settings = [
    "-DCMAKE_CXX_COMPILER=clang++-22",
    "-DCMAKE_BUILD_TYPE=Fuzz",
    "-DCMAKE_CXX_FLAGS_FUZZ=-O1 -fno-inline-functions -gline-tables-only -D_GLIBCXX_ASSERTIONS",
    "-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld-22",
    "-DPASSLENS_SANITIZE=ON",
    "-DPASSLENS_FUZZ=ON",
  ];
  buildWithCmake("build/fuzz", settings, targets, process.env);
}
