// The compiler under test: the wasm build that ships, or the native driver that PASSLENS_NATIVE names.
// Both take the API's options and give the API's result.
import { join, resolve } from "node:path";
import { root, runTool, scratchFile, tryTool } from "./tools.mjs";

const native = process.env.PASSLENS_NATIVE && resolve(process.env.PASSLENS_NATIVE);
const compiler = native ? undefined : await (await import("passlens")).load();
// A native build can do without the package, except to run functions and launch kernels.
const launching = await import("../../dist/api/launch.js").catch(() => undefined);
const running = await import("../../dist/api/run.js").catch(() => undefined);

export const cliPath = join(root, "dist/cli/main.js");

/** The command line that means the same as the API's options. */
export function flagsFor(options) {
  return Object.entries(options).flatMap(([name, value]) => {
    if (value === undefined || value === false) {
      return [];
    }
    if (name === "optLevel") {
      return [`-O${value}`];
    }
    if (name === "rules") {
      return ["--rules", scratchFile("own.rules", value)];
    }
    const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    return value === true ? [flag] : [value].flat().flatMap((item) => [flag, String(item)]);
  });
}

/** Compiles with a native driver. A crash is an internal error, as a trap is in the API. */
export function compileNatively(driver, source, options = {}) {
  const run = tryTool(driver, ["-", "--report", ...flagsFor(options)], { input: source });
  if (run.signal || !run.stderr.startsWith("{")) {
    const message = `the driver ended with ${run.signal ?? `status ${run.status}`}\n${run.stderr.slice(0, 4000)}`;
    return { status: "internal", diagnostics: [{ severity: "error", message, line: 0, column: 0 }], output: "" };
  }
  return { ...JSON.parse(run.stderr), output: run.stdout };
}

/** Gives { status, diagnostics, output, remarks, stats, ... } for a string or bytes. */
export function compile(source, options = {}) {
  return native ? compileNatively(native, source, options) : compiler.compile(source, options);
}

/** Gives { status, diagnostics, ending, value, output, buffers, blocks, ... } for an interpreted function. */
export function interpret(source, options = {}) {
  if (!native) {
    return compiler.run(source, options);
  }
  const { args, packed } = running.prepareRun(options);
  const { input, hasMoreInput, ...settings } = options;
  const flags = flagsFor({ ...settings, arguments: scratchFile("arguments", packed) });
  const run = tryTool(native, ["run", "-", "--report", ...flags], { input: Buffer.from(source), encoding: "buffer" });
  return running.finishRun(JSON.parse(run.stderr), args, run.stdout);
}

/**
 * Gives the API's result for a launch that another program runs. `execute` gets a file that holds the launch's shape and
 * arguments, and the compiler's flags; it gives the report and details as JSON, and the buffers and printed text.
 */
export function launchBy(execute, options) {
  const { prepareLaunch, finishLaunch } = launching;
  const { compileOptions, launch: shape, args, packed } = prepareLaunch(options);
  const header = new Uint8Array(Uint32Array.from(Object.values(shape).flat()).buffer);
  const { json, output } = execute(scratchFile("launch", Buffer.concat([header, packed])), flagsFor(compileOptions));
  return finishLaunch(...JSON.parse(json), args, output);
}

/** Gives { status, diagnostics, buffers, output, error, counts, ... } for a simulated kernel. */
export function launch(source, options) {
  if (!native) {
    return compiler.launch(source, options);
  }
  return launchBy((file, flags) => {
    const run = tryTool(native, ["-", "--launch", file, ...flags], { input: Buffer.from(source), encoding: "buffer" });
    return { json: run.stderr.toString(), output: run.stdout };
  }, options);
}

export function describeDiagnostics({ diagnostics }) {
  return diagnostics
    .map(({ line, column, severity, message }) => `${line}:${column}: ${severity}: ${message}`)
    .join("\n");
}

/** The output of a compile that must succeed. It runs with every check on, unless the options say otherwise. */
export function compileOrThrow(source, options = {}) {
  const result = compile(source, { verifyEach: true, ...options });
  if (result.status !== "ok") {
    throw new Error(`${result.status} with ${flagsFor(options).join(" ")}\n${describeDiagnostics(result)}`);
  }
  return result.output;
}

/** The program and first arguments of the command line, which takes the same compile flags in both builds. */
export const command = native ? [native] : [process.execPath, cliPath];

/** The compiler's { passes, targets }. */
export function catalog() {
  return native ? JSON.parse(runTool(native, ["catalog"])) : { passes: compiler.passes(), targets: compiler.targets() };
}

/** The built-in rules; or, for a text, what checking it gives. */
export function ruleList(text) {
  if (native) {
    return JSON.parse(runTool(native, ["rules", ...flagsFor({ rules: text })]));
  }
  return text === undefined ? { rules: compiler.rules() } : compiler.checkRules(text);
}

export function targetNames() {
  return catalog().targets.map(({ name }) => name);
}
