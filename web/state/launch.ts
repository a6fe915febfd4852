// What a launch from the page or an embed asks of the compiler.
import type { LaunchOptions } from "passlens";
import { type Reading, readingOptions } from "./reading.js";
import { type Catalog, optionsFor } from "./settings.js";
import type { RunInput, Settings } from "./state.js";

export type LaunchInput = Pick<RunInput, "grid" | "block" | "arguments" | "warp">;

/** A kernel runs as PTX, whichever target's pipeline is shown. */
export function launchOptions(
  kernel: Reading & { function: string; settings: Settings; rules?: string },
  catalog: Catalog,
  input: LaunchInput,
): LaunchOptions {
  const [grid, block] = [input.grid, input.block].map((text) => text.split(/[,x×]/).map(Number));
  const compiling = { ...optionsFor(kernel.settings, catalog, "ptx", kernel.rules), ...readingOptions(kernel) };
  return { ...compiling, function: kernel.function, arguments: input.arguments, grid, block, warp: input.warp };
}
