// The command on C, and on what goes through the user's own clang or rustc.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { cliPath, findRustc, link, runExecutable, scratchPath, tryTool } from "../support/index.mjs";
import { startServing } from "../support/serve.mjs";
import { divide, fill, weigh } from "./c-programs.mjs";

/** A folder with these files, and the command in it. */
function folderWith(files) {
  const cwd = scratchPath("folder");
  const write = (name, text) => {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  };
  for (const [name, text] of Object.entries(files)) {
    write(name, text);
  }
  const passlens = (args, { env, input } = {}) =>
    tryTool(process.execPath, [cliPath, ...args], { cwd, input, env: { ...process.env, ...env } });
  return { cwd, write, passlens };
}

/** Starts `passlens serve`, and gives the function that waits for what it sends next. */
async function follow(context, cwd, args) {
  const address = await startServing(context, process.execPath, [cliPath, "serve", "--port", "0", ...args], {
    cwd,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [response] = await once(get(address, { path: "/followed-file" }), "response");
  response.on("error", () => {});
  const lines = createInterface(response)
    .on("error", () => {})
    [Symbol.asyncIterator]();
  return async () => {
    for (let line = ""; ; line = (await lines.next()).value) {
      if (line.startsWith("data: ")) {
        return JSON.parse(line.slice("data: ".length));
      }
    }
  };
}

const project = {
  "src/main.c":
    '#include <stdio.h>\n#include "near.h"\n#include <far.h>\nint main(void) { printf("%d\\n", SUM(NEAR, FAR)); }\n',
  "src/near.h": "#define NEAR 40\n",
  "include/far.h": "#define FAR 2\n",
};

test("a file's ending gives its language, and -I and -D are written as for any compiler", () => {
  const { passlens } = folderWith(project);
  const joined = passlens(["src/main.c", "-Iinclude", "-DSUM(a,b)=a+b"]);
  assert.equal(runExecutable(link(joined.stdout, "x86-64"), "x86-64"), "42\n");
  assert.equal(passlens(["run", "src/main.c", "-I", "include", "-D", "SUM(a,b)=a-b"]).stdout, "38\n");
  assert.match(passlens(["-", "--language", "c", "-O0", "--emit", "ir"], { input: weigh }).stdout, /%product = alloca/);
});

test("an error shows its line with a wave under the span, in a header too", () => {
  const { passlens } = folderWith({
    "a.c": 'int f(void) {\n\treturn sizeof "é" + missing;\n}\n',
    "b.c": '#include "b.h"\n',
    "b.h": "\nint x = absent;\n",
    "c.c": divide,
  });
  const own = passlens(["a.c"]);
  assert.equal(own.status, 1);
  assert.match(own.stderr, /^a\.c:2:22: error: .*\n\treturn sizeof "é" \+ missing;\n\t {20}\^~{6}\n/);
  assert.match(passlens(["b.c"]).stderr, /^b\.h:2:9: error: .*\nint x = absent;\n {8}\^~{5}\nb\.c:1:\d+: note: /);
  assert.match(passlens(["run", "c.c", "--", "1", "3"]).stderr, /^c\.c:3:10: error: .*by zero\n.*\n {9}\^~{14}\n$/);
  assert.match(passlens(["-"], { input: divide }).stderr, /looks like C, .*; give --language c\n/);
});

test("CUDA C is for ptx, and runs as a kernel", () => {
  const { passlens } = folderWith({ "fill.cu": fill });
  assert.match(passlens(["fill.cu"]).stdout, /\.entry fill\(/);
  const { stdout, stderr } = passlens(["run", "fill.cu", "--block", "4", "--", "i32[4]", "3"]);
  assert.equal(stdout, "i32[4]=0,1,4,0\n");
  assert.match(stderr, /^fill\.cu:3:\d+: note: .*divergent branch/);
});

test("the exported page has the C, with its lines numbered", () => {
  const { stdout } = folderWith({ "a.c": weigh }).passlens(["a.c", "--emit", "html"]);
  const [source] = /<section id="source".*/s.exec(stdout);
  // The numbers are the style's, so that they are not copied with the text.
  assert.match(stdout, /#source pre>::before\{[^}]*content:counter\(line\)/);
  assert.match(source.split("\n</span>")[2].replace(/<[^>]*>/g, ""), /^ {2}return product \/ 12345/);
  assert.doesNotMatch(stdout, /<small>line (?:[5-9]|\d\d)/);
});

const template = "template <class T> T half(T x) { return x / BY; }\nint main() {\n  return half(84);\n}\n";

test("C++ goes through clang, with no shell, for the target, and messages have its lines", () => {
  const name = "-$(touch made) 'x'.cpp";
  const { cwd, passlens } = folderWith({ [name]: template, "bad.cc": "int f( {" });
  const compiled = passlens(["-DBY=2", "--target", "aarch64", "--", name]);
  assert.match(
    compiled.stderr,
    /^passlens: note: running clang\S* --target=aarch64\S+ -DBY=2 .* '\.\/-\$\(touch made\) '\\''x'\\''\.cpp'\n$/,
  );
  assert.match(compiled.stdout, /mov\s+w0, #42/);
  assert.ok(!existsSync(join(cwd, "made")));
  assert.match(
    passlens(["run", `./${name}`, "-DBY=0"]).stderr,
    /\.cpp:1:43: error: .*division by zero\ntemplate <class T>/,
  );
  const refused = passlens(["bad.cc"]);
  assert.deepEqual([refused.status, refused.stdout], [1, ""]);
  assert.match(refused.stderr, /bad\.cc:1:\d+: error: /);
});

test("CUDA with templates goes on through clang, and a plain mistake does not", () => {
  const program = `#include <cuda_runtime.h>
#include <vector>
template <typename T> __global__ void scale(T *values, T by) { values[threadIdx.x] *= by; }
int main() {
  int *values;
  cudaMalloc(&values, 8);
  scale<<<1, 2>>>(values, 3);
  return cudaDeviceSynchronize();
}`;
  const { passlens } = folderWith({ "full.cu": program, "wrong.cu": "__global__ void f() { missing(); }" });
  const { stdout, stderr } = passlens(["run", "full.cu", "--block", "2", "--", "i32[]=5,7", "3"]);
  assert.equal(stdout, "i32[2]=15,21\n", stderr);
  assert.match(stderr, /running clang\S* -x cuda/);
  assert.doesNotMatch(passlens(["wrong.cu"]).stderr, /running/);
});

test("Rust goes through rustc", () => {
  const source = "#[no_mangle]\npub fn scale(x: u32) -> u32 {\n    x.wrapping_mul(8)\n}\n";
  const { passlens } = folderWith({ "my lib.rs": source });
  const { stdout, stderr } = passlens(["run", "my lib.rs", "-O2", "--remarks", "--", "5"], {
    env: { RUSTC: findRustc() },
  });
  assert.equal(stdout, "40\n", stderr);
  assert.match(stderr, /^my lib\.rs:3:\d+: remark: .*\(mul-power\)/m);
});

test("a missing compiler is named, with what to install", () => {
  const { cwd, passlens } = folderWith({ "a.cpp": template, "a.rs": "" });
  const env = { PATH: cwd, RUSTC: "", PASSLENS_CLANG: "" };
  for (const [file, message] of [
    ["a.cpp", /needs clang 15 or newer.*apt install clang/],
    ["a.rs", /needs 'rustc'.*rustup/],
  ]) {
    const { status, stderr } = passlens([file], { env });
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});

test("serve sends C with its headers, and follows those too", { timeout: 60_000 }, async (context) => {
  const { cwd, write } = folderWith(project);
  const next = await follow(context, cwd, ["src/main.c", "-Iinclude", "-DSUM(a,b)=a+b"]);
  assert.deepEqual(await next(), {
    fileName: "main.c",
    source: project["src/main.c"],
    language: "c",
    includeDirectory: ["../include"],
    define: ["SUM(a,b)=a+b"],
    files: { "near.h": project["src/near.h"], "../include/far.h": project["include/far.h"] },
  });
  write("src/near.h", "#define NEAR 50\n");
  while ((await next()).files["near.h"] !== "#define NEAR 50\n") {}
});

test("serve sends C++ as IR with its source, and outlasts a mistake", { timeout: 60_000 }, async (context) => {
  const { cwd, write } = folderWith({ "a.cpp": "int f( {" });
  const next = await follow(context, cwd, ["a.cpp", "-DBY=2", "--target", "armv7"]);
  assert.match((await next()).problem, /^a\.cpp:1:\d+: error: /);
  write("a.cpp", template);
  const { source, fileName, files, target } = await next();
  assert.deepEqual({ fileName, files, target }, { fileName: "a.ll", files: { "a.cpp": template }, target: "armv7" });
  assert.match(source, /target triple = "armv7.*!DILocation\(line: 3/s);
});
