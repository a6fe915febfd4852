// The flags of `passlens serve`. They stand apart so that the help can list them without loading a server.
import type { CompileOptions } from "../api/types.js";
import { compileOptionFlags, compileOptionRules } from "../schema/generated/options.js";
import { type Flag, wholeNumber } from "./flags.js";
import { type LogSettings, logSourceFlags } from "./log-flags.js";
import { flagsFromSchema } from "./option-flags.js";

export const defaultPort = 8417;

export interface ServeSettings extends LogSettings {
  port?: number;
  opensBrowser: boolean;
  /** How to read the file. */
  options: CompileOptions;
  ruleFiles: string[];
}

export const serveFlags: readonly Flag<ServeSettings>[] = [
  {
    names: ["--port"],
    value: "N",
    help: `listen on this port of 127.0.0.1 (default: ${defaultPort}, else any free one)`,
    apply: (settings, value) => Object.assign(settings, { port: wholeNumber("--port", value, 65535) }),
  },
  {
    names: ["--no-open"],
    help: "print the address, and open no browser",
    apply: (settings) => Object.assign(settings, { opensBrowser: false }),
  },
  ...flagsFromSchema(
    compileOptionRules,
    ["language", "includeDirectory", "define", "target"].map((name) => [name, compileOptionFlags[name]]),
  ),
  ...logSourceFlags,
  ...flagsFromSchema(
    compileOptionRules,
    ["optLevel", "optimizeSize", "cpu"].map((name) => [name, compileOptionFlags[name]]),
  ).map((flag) => ({ ...flag, help: flag.help && "with --llvm, passed on to your compiler" })),
];
