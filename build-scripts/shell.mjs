// Finding and running programs, for the other scripts.
import { spawnSync } from "node:child_process";
import { accessSync, constants, existsSync, readdirSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** A failure that its message explains, so that no stack trace is shown. */
export class ScriptError extends Error {}

/**
 * The full path of a program on the path.
 * @param {string} name
 */
export function which(name) {
  for (const directory of (process.env.PATH ?? "").split(delimiter)) {
    const path = join(directory, name);
    try {
      accessSync(path, constants.X_OK);
      if (statSync(path).isFile()) {
        return path;
      }
    } catch {
      // It is not in this directory.
    }
  }
  return undefined;
}

/**
 * Runs a program in the repository's root, on this terminal, and says whether it succeeded.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function succeeds(program, args, options) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: "inherit", ...options });
  if (error) {
    console.error(`${program}: ${error.message}`);
  }
  return status === 0;
}

/** @type {(...args: Parameters<typeof succeeds>) => void} */
export function run(program, args, options) {
  if (!succeeds(program, args, options)) {
    throw new ScriptError(`this command failed: ${[program, ...args].join(" ")}`);
  }
}

/**
 * What a program prints, or nothing where it is missing.
 * @param {string} program
 * @param {string[]} args
 */
export function outputOf(program, args, env = process.env) {
  return spawnSync(program, args, { cwd: root, env, encoding: "utf8" }).stdout ?? "";
}

/**
 * The files under some of the repository's folders whose paths match, relative to the root and sorted.
 * @param {string[]} folders
 * @param {RegExp} pattern
 */
export function findFiles(folders, pattern) {
  return folders
    .filter((folder) => existsSync(join(root, folder)))
    .flatMap((folder) =>
      readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }).map((path) => join(folder, path)),
    )
    .filter((path) => pattern.test(path))
    .sort();
}

/** @param {string} message */
export function announce(message) {
  console.error(`\n== ${message}`);
}

/**
 * Runs a script's body, and turns an explained failure into its message and an exit status.
 * @param {() => unknown} body
 */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    if (!(error instanceof ScriptError)) {
      throw error;
    }
    console.error(`error: ${error.message}`);
    process.exitCode = 1;
  }
}
