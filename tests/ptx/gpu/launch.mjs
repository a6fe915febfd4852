// Launches PTX through the CUDA driver, and gives a result of the shape that the simulator's has.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { launch, launchBy, root, runTool, scratchFile, scratchPath, tryTool } from "../../support/index.mjs";

export class NoGpu extends Error {}

const driver = scratchPath("gpu-driver");
runTool("clang-22", ["-Wall", "-Werror", join(root, "tests/ptx/gpu/driver.c"), "-ldl", "-o", driver]);

/** The driver takes a parameter's bytes, so a number is converted to the type that the PTX declares. */
function asBytes(value, { type, bytes }) {
  if (typeof value !== "number" && typeof value !== "bigint") {
    return value;
  }
  const array = { f32: Float32Array, f64: Float64Array }[type]?.of(value) ?? BigInt64Array.of(BigInt(value));
  return { bytes: new Uint8Array(array.buffer, 0, bytes) };
}

/** The options, with the kernel named and the arguments as the driver takes them. */
export function forDriver(ptx, options) {
  const { kernels } = launch(ptx, { grid: 0 });
  const { name, parameters } = kernels.find((kernel) => kernel.name === (options.function ?? kernels[0].name));
  const args = (options.arguments ?? []).map((value, index) => asBytes(value, parameters[index]));
  return { ...options, function: name, arguments: args };
}

export function launchOnGpu(ptx, given, environment = {}) {
  const options = forDriver(ptx, given);
  const name = options.function;
  const execute = (request) => {
    const buffers = scratchPath("buffers");
    const { status, stdout, stderr } = tryTool(driver, [scratchFile("module.ptx", ptx), name, request, buffers], {
      env: { ...process.env, ...environment },
    });
    if (status !== 0) {
      throw new (status === 3 ? NoGpu : Error)(stderr.trim() || "the driver crashed or hung");
    }
    const json = JSON.stringify([{ status: "ok", diagnostics: [] }, { function: name }]);
    return { json, output: Buffer.concat([readFileSync(buffers), Buffer.from(stdout)]) };
  };
  return launchBy(execute, options);
}
