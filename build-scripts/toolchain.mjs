// Finds each build tool, or installs a pinned one into a per-user cache that every clone shares.
// The cache's prefixes bring their own node and clang, so they never go on the tests' path.
import { createHash } from "node:crypto";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { availableParallelism, homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fetchDebianSource, installDebianPackages } from "./debian.mjs";
import { announce, outputOf, root, run, ScriptError, which } from "./shell.mjs";

const pinned = {
  emscripten: "4.0.9",
  binaryen: "121",
  catch2: "3.16",
  rust: "1.95",
  nvcc: "13.0",
  cmake: "3.31",
  release: "93fd465",
};

export const cacheDirectory =
  process.env.PASSLENS_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "passlens");

function findConda() {
  return ["micromamba", "mamba", "conda"].map(which).find(Boolean);
}

/**
 * A folder of the cache, which `install` fills unless an earlier call got to its end.
 * @param {string} name
 * @param {(directory: string) => void} install
 */
function cached(name, install) {
  const directory = join(cacheDirectory, name);
  const stamp = join(directory, ".complete");
  if (!existsSync(stamp)) {
    announce(`Installing ${name} into ${cacheDirectory}`);
    rmSync(directory, { recursive: true, force: true });
    mkdirSync(cacheDirectory, { recursive: true });
    install(directory);
    writeFileSync(stamp, "");
  }
  return directory;
}

/**
 * @param {string} name
 * @param {string} version
 * @param {string[]} companions
 */
function condaPrefix(name, version, ...companions) {
  return cached(`${name}-${version}`, (prefix) => {
    const conda = findConda();
    if (!conda) {
      throw new ScriptError(`${name} ${version} is needed: put it on the path, or install micromamba to fetch it`);
    }
    const channel = ["--override-channels", "-c", "conda-forge"];
    run(conda, ["create", "-q", "-y", "-p", prefix, ...channel, `${name}=${version}`, ...companions]);
  });
}

/**
 * @param {string} repository
 * @param {string} tag
 * @param {string} directory
 */
function cloneRelease(repository, tag, directory) {
  run("git", ["clone", "--quiet", "--depth=1", `--branch=${tag}`, `https://github.com/${repository}.git`, directory]);
}

/**
 * The first dotted version in a text, as a number that compares: 3.25.1 gives 3025.
 * @param {string} text
 */
function versionIn(text) {
  const [, major = 0, minor = 0] = /(\d+)\.(\d+)/.exec(text) ?? [];
  return Number(major) * 1000 + Number(minor);
}

/** Installs the npm packages unless they were installed from today's lock file. */
export function ensureNodeModules() {
  const digest = createHash("sha256")
    .update(readFileSync(join(root, "package-lock.json")))
    .digest("hex");
  const stamp = join(root, "node_modules", ".lock-digest");
  if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== digest) {
    announce("Installing npm packages");
    run("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
    writeFileSync(stamp, digest);
  }
}

/** @param {string} name */
export function nodeTool(name) {
  return join(root, "node_modules", ".bin", name);
}

/** CMake 3.20 or later, and the arguments that choose its generator. */
export function findCmake() {
  if (versionIn(outputOf("cmake", ["--version"])) < 3020 || !(which("ninja") || which("make"))) {
    if (findConda()) {
      const bin = join(condaPrefix("cmake", pinned.cmake, "ninja"), "bin");
      return { cmake: join(bin, "cmake"), generator: ["-GNinja", `-DCMAKE_MAKE_PROGRAM=${join(bin, "ninja")}`] };
    }
    installDebianPackages(["cmake", "ninja-build"]);
  }
  return { cmake: which("cmake") ?? "cmake", generator: which("ninja") ? ["-GNinja"] : [] };
}

/** Emscripten's folder, and the environment that it runs in. */
export function findEmscripten() {
  const onPath = which("emcc");
  if (onPath && versionIn(outputOf(onPath, ["-dumpversion"])) >= 4000) {
    const directory = outputOf("em-config", ["EMSCRIPTEN_ROOT"]).trim() || dirname(realpathSync(onPath));
    return { directory, env: process.env };
  }
  // Settings meant for an older Emscripten would misdirect ours.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^EM(_|SDK)/.test(name)));
  if (findConda()) {
    const prefix = condaPrefix("emscripten", pinned.emscripten);
    // The Binaryen in Emscripten's own prefix is too old for its optimized links.
    env.EM_BINARYEN_ROOT = condaPrefix("binaryen", pinned.binaryen);
    env.EMSDK_PYTHON = join(prefix, "bin", "python3");
    env.PATH = `${env.PATH}${delimiter}${join(prefix, "bin")}`;
    return { directory: join(prefix, "lib", `emscripten-${pinned.emscripten}`), env };
  }
  const emsdk = cached(`emsdk-${pinned.emscripten}`, (directory) => {
    cloneRelease("emscripten-core/emsdk", pinned.emscripten, directory);
    run(join(directory, "emsdk"), ["install", pinned.emscripten]);
    run(join(directory, "emsdk"), ["activate", pinned.emscripten]);
  });
  env.EM_CONFIG = join(emsdk, ".emscripten");
  return { directory: join(emsdk, "upstream", "emscripten"), env };
}

/** The prefix that holds Catch2 3. */
export function findCatch2() {
  const system = ["/usr", "/usr/local"].find((prefix) => existsSync(`${prefix}/include/catch2/catch_all.hpp`));
  if (system) {
    return system;
  }
  if (findConda()) {
    return condaPrefix("catch2", pinned.catch2);
  }
  return cached(`catch2-${pinned.catch2}-built`, (prefix) => {
    const { cmake, generator } = findCmake();
    const [source, build] = [join(prefix, "source"), join(prefix, "build")];
    cloneRelease("catchorg/Catch2", `v${pinned.catch2}.0`, source);
    run(cmake, ["-S", source, "-B", build, ...generator, "-DCMAKE_CXX_STANDARD=20", `--install-prefix=${prefix}`]);
    run(cmake, ["--build", build, "--target", "install", "-j", String(availableParallelism())]);
  });
}

/** A rustc whose IR has opaque pointers and today's spellings, and is no newer than LLVM 22 reads. */
export function findRustc() {
  const llvm = versionIn(/LLVM version.*/.exec(outputOf("rustc", ["-vV"]))?.[0] ?? "");
  if (llvm >= 20000 && llvm < 23000) {
    return "rustc";
  }
  if (!findConda() && which("rustup")) {
    run("rustup", ["toolchain", "install", "--profile=minimal", "--no-self-update", pinned.rust]);
    return outputOf("rustup", ["which", "--toolchain", pinned.rust, "rustc"]).trim();
  }
  return join(condaPrefix("rust", pinned.rust), "bin", "rustc");
}

/** gcc's `testsuite` folder, for its C programs. They are GPL, so they stay in the cache and are only ever run. */
export function findGccTests() {
  return cached("gcc-12-tests", (directory) => {
    installDebianPackages(["gcc-12-source"]);
    mkdirSync(directory);
    const archive = "/usr/src/gcc-12/gcc-12.2.0-dfsg.tar.xz";
    const wanted = ["gcc.c-torture/execute", "gcc.dg"].map((folder) => `*/gcc/testsuite/${folder}`);
    run("tar", ["-xf", archive, "-C", directory, "--strip-components=3", "--wildcards", ...wanted]);
  });
}

/** A folder with SQLite's amalgamation and its shell: sqlite3.c, sqlite3.h and shell.c. */
export function findSqlite() {
  return cached("sqlite", (directory) => {
    installDebianPackages(["gcc", "libc6-dev", "make", "tcl"]);
    const work = join(directory, "work");
    fetchDebianSource("sqlite3", work);
    const cwd = join(work, readdirSync(work).find((name) => name.startsWith("sqlite3-")) ?? "");
    const files = ["sqlite3.c", "sqlite3.h", "shell.c"];
    run("./configure", ["--quiet", "--disable-tcl"], { cwd });
    run("make", ["--quiet", ...files], { cwd });
    for (const name of files) {
      copyFileSync(join(cwd, name), join(directory, name));
    }
    rmSync(work, { recursive: true });
  });
}

/** The built package of the last release, which the benchmarks time beside today's. It needs the repository's history. */
export function findRelease() {
  return cached(`release-${pinned.release}`, (directory) => {
    run("git", ["clone", "--quiet", "--no-checkout", root, directory]);
    run("git", ["checkout", "--quiet", pinned.release], { cwd: directory });
    run(process.execPath, ["build-scripts/build.mjs", "wasm", "package"], { cwd: directory });
  });
}

export function findPtxas() {
  const installed = which("ptxas") ?? ["/usr/local/cuda/bin/ptxas"].find((path) => existsSync(path));
  return installed ?? join(condaPrefix("cuda-nvcc-tools", pinned.nvcc), "bin", "ptxas");
}
