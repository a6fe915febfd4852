// Builds a generated program of several C++ files as an executable and as a library that is opened at run time, under
// the flags that distributions use. Each must print what clang's build of the same files prints.
import assert from "node:assert/strict";
import { generateLinkedProgram } from "../generate/linked.mjs";
import { randomSource } from "../generate/tangled.mjs";
import {
  assemble,
  clang,
  compileOrThrow,
  irFromFile,
  linkFiles,
  objectFromC,
  runExecutable,
  runTool,
  scratchFile,
  scratchPath,
} from "../support/index.mjs";

const branchProtection = { "x86-64": ["-fcf-protection"], aarch64: ["-mbranch-protection=standard"] };
const hardening = ["-fstack-protector-strong", "-D_FORTIFY_SOURCE=2", "-fstack-clash-protection"];
const sections = ["-ffunction-sections", "-fdata-sections"];

const host = `#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
void* run(void*) __attribute__((weak));
int main(int count, char** words) {
  void* library = count > 1 ? dlopen(words[1], RTLD_NOW) : 0;
  if (count > 1 && !library) return puts(dlerror());
  void* (*start)(void*) = library ? dlsym(library, "run") : run;
  pthread_t thread;
  start(0), pthread_create(&thread, 0, start, 0), pthread_join(thread, 0);
}`;

export function checkLinkedProgram(seed, target, { fileCount = 3 } = {}) {
  const random = randomSource(seed);
  const paths = generateLinkedProgram(seed, fileCount).map((text) => scratchFile("part.cpp", text));
  const main = objectFromC(host, target);
  const linkFlags = ["-Wl,--gc-sections", "-Wl,-z,now", "-Wl,--fatal-warnings", "-l:libstdc++.so.6"];
  for (const isLibrary of [false, true]) {
    const optional = [...(isLibrary ? ["-fno-semantic-interposition"] : []), "-fno-plt", "-fno-omit-frame-pointer"];
    const flags = [
      "-std=c++20",
      isLibrary ? "-fPIC" : "-fPIE",
      ...hardening,
      ...sections,
      ...(branchProtection[target] ?? []),
    ];
    flags.push(...optional.filter(() => random.chance(40)));
    const theirs = paths.map((path) => {
      const object = scratchPath("clang.o");
      clang(target, ["-O2", "-w", ...flags, "-c", path, "-o", object]);
      return object;
    });
    const ours = paths.map((path) => {
      const ir = irFromFile(path, target, { flags, optimized: random.chance(25) });
      const options = { target, optLevel: random.pick([0, 1, 2, 2]), functionSections: true, dataSections: true };
      return assemble(compileOrThrow(ir, options), target);
    });
    const run = (objects) =>
      isLibrary
        ? runExecutable(linkFiles([main], target), target, [linkFiles(["-shared", ...objects, ...linkFlags], target)])
        : runExecutable(linkFiles([main, ...objects, ...linkFlags], target), target);
    const expected = run(theirs);
    assert.equal(run(ours), expected, flags.join(" "));
    assert.equal(run(ours.map((object, index) => (index % 2 === 0 ? theirs[index] : object))), expected, "mixed");
    const defences = (object) => /Properties:.*/.exec(runTool("readelf", ["-n", object]))?.[0];
    assert.equal(defences(ours[0]), defences(theirs[0]));
  }
}
