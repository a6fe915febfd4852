// Runs clang-tidy on many files at once, and remembers each clean result by the content of all that the file includes.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { generateCpp } from "./schema/generate.mjs";
import { findFiles, outputOf, root, run } from "./shell.mjs";
import { cacheDirectory, findCatch2, findCmake, findEmscripten } from "./toolchain.mjs";

const generated = "build/tidy";

/** @param {string} path */
function read(path) {
  return readFileSync(join(root, path), "utf8");
}

/**
 * A file and the project's headers that it reaches.
 * @param {string} file
 */
function includedFrom(file) {
  const reached = new Set([file]);
  for (const path of reached) {
    for (const [, name = ""] of read(path).matchAll(/^\s*#include "(.+)"/gm)) {
      const header = [name, join(dirname(path), name), join(generated, name)].find((candidate) =>
        existsSync(join(root, candidate)),
      );
      if (header) {
        reached.add(header);
      }
    }
  }
  return [...reached];
}

function emscriptenFlags() {
  const { directory, env } = findEmscripten();
  const flags = outputOf(join(directory, "em++"), ["-Wno-version-check", "--cflags"], env);
  return [
    "--target=wasm32-unknown-emscripten",
    ...(flags.match(/--sysroot=\S+/) ?? []),
    "-Xclang=-iwithsysroot/include/compat",
  ];
}

function generateHeaders() {
  mkdirSync(join(root, generated), { recursive: true });
  generateCpp(join(root, generated));
  const list = join(generated, "runtime_sources.list");
  writeFileSync(join(root, list), findFiles(["core/legalize/runtime"], /\.ll$/).join(";"));
  const output = join(generated, "runtime_sources.h");
  run(findCmake().cmake, [`-DLIST=${list}`, `-DOUTPUT=${output}`, "-P", "build-scripts/embed-runtime.cmake"]);
  run(process.execPath, ["build-scripts/embed-headers.mjs", join(generated, "c_headers.h")]);
}

/** Reading it is half of a run. The files of its own folder go without the precompiled copy, and so check it. */
const heaviestHeader = "core/ir/function.h";

/** @param {string} file */
function takesPrecompiledHeader(file) {
  return !/^(wasm|core\/ir)\//.test(file) && includedFrom(file).includes(heaviestHeader);
}

/** @typedef {{ file: string, stamp: string }} Job */

/**
 * Most of a run goes on headers, so neighbouring files are checked as one translation unit.
 * @param {Job[]} jobs
 */
function batchesOf(jobs) {
  const mostInBatch = 8;
  /** @type {Map<string, Job[]>} */
  const open = new Map();
  /** @type {Job[][]} */
  const batches = [];
  for (const job of jobs) {
    const kind = `${dirname(job.file)} ${takesPrecompiledHeader(job.file)}`;
    const batch = open.get(kind);
    if (batch && batch.length < mostInBatch) {
      batch.push(job);
    } else {
      const started = [job];
      open.set(kind, started);
      batches.push(started);
    }
  }
  return batches;
}

/**
 * Says whether all the files are clean.
 * @param {string[]} files
 */
export async function runClangTidy(files) {
  generateHeaders();
  const results = join(cacheDirectory, "clang-tidy");
  mkdirSync(results, { recursive: true });
  const common = ["-std=c++20", "-I.", `-isystem${generated}`];
  /** @param {string} file */
  const flagsFor = (file) => (file.startsWith("wasm/") ? emscriptenFlags() : [`-idirafter${findCatch2()}/include`]);
  const settings = [
    outputOf("clang-tidy-22", ["--version"]),
    read(".clang-tidy"),
    read("tests/.clang-tidy"),
    ...common,
  ];
  const pending = files
    .map((file) => {
      const inputs = [...settings, ...includedFrom(file).flatMap((path) => [path, read(path)])];
      return { file, stamp: join(results, createHash("sha256").update(inputs.join("\0")).digest("hex")) };
    })
    .filter(({ stamp }) => !existsSync(stamp));
  console.error(`clang-tidy: ${files.length - pending.length} of ${files.length} files are known to be clean`);

  const precompiled = join(generated, "heaviest.pch");
  run("clang++-22", [...common, "-xc++-header", "-fpch-instantiate-templates", heaviestHeader, "-o", precompiled]);

  // A finding in a header comes from every file that includes it, and is shown once.
  const findings = new Set();
  const batches = batchesOf(pending);
  async function work() {
    for (let batch = batches.pop(); batch; batch = batches.pop()) {
      const [file = "", ...others] = batch.map((job) => job.file);
      const shortcut = takesPrecompiledHeader(file) ? ["-include-pch", precompiled] : [];
      const neighbours = others.flatMap((other) => ["-include", other]);
      const args = ["--quiet", file, "--", ...common, ...flagsFor(file), ...shortcut, ...neighbours];
      /** @type {string} */
      const failure = await new Promise((resolve) => {
        execFile("clang-tidy-22", args, { cwd: root, maxBuffer: 1 << 28 }, (error, stdout) =>
          resolve(error ? stdout || error.message : ""),
        );
      });
      if (failure && others.length > 0) {
        // Two files' private names may clash, so only a file by itself is found at fault.
        const half = batch.length >> 1;
        batches.push(batch.slice(0, half), batch.slice(half));
        continue;
      }
      for (const { stamp } of failure ? [] : batch) {
        writeFileSync(stamp, "");
      }
      for (const finding of failure.split(/^(?=\S+: error: )/m).filter((text) => text && !findings.has(text))) {
        findings.add(finding);
        process.stdout.write(finding);
      }
    }
  }
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return findings.size === 0;
}
