// Checks the shape of a caller's options, and fills in the defaults. What the values mean is checked by the compiler.
import type { CompileOptions, Emit } from "./types.js";

const defaults = {
  target: "",
  optLevel: 2,
  hasPasses: false,
  passes: "",
  enable: "",
  disable: "",
  hasRegisters: false,
  registers: 0,
  emit: "asm",
  function: "",
  syntax: "",
  gpu: "",
  functionSections: false,
  dataSections: false,
  respectOptnone: false,
  strict: false,
  verifyEach: false,
  printAfter: "",
  remarks: false,
  stats: false,
  timePasses: false,
  mapLines: false,
};

export type EngineOptions = typeof defaults;

/** The engine draws nothing, so only its hosts know all the kinds. */
export const emitKinds: readonly Emit[] = ["asm", "ir", "legal-ir", "mir", "dot", "svg", "json"];

export function describeUnknownEmit(kind: string, kinds: readonly string[]): string {
  return `unknown kind of output '${kind}'; choose from '${kinds.join("', '")}'`;
}

/** Gives the options as the bindings take them, or says what is wrong with them. */
export function toEngineOptions(options: CompileOptions): EngineOptions | string {
  if (typeof options !== "object" || options === null) {
    return "the options must be an object";
  }
  const result: Record<string, unknown> = { ...defaults };
  for (const [name, given] of Object.entries(options).filter(([, value]) => value !== undefined)) {
    if (!Object.hasOwn(defaults, name) || name.startsWith("has")) {
      return `unknown option '${name}'`;
    }
    const value = Array.isArray(given) && /^(enable|disable|printAfter|passes)$/.test(name) ? given.join(",") : given;
    if (typeof value !== typeof result[name]) {
      return `the option '${name}' must be a ${typeof result[name]}`;
    }
    if (typeof value === "number" && !(Number.isInteger(value) && value >= 0 && value < 2 ** 31)) {
      return `the option '${name}' must be a whole number, but it is ${value}`;
    }
    result[name] = value;
  }
  const { emit = "asm" } = options;
  if (!emitKinds.includes(emit)) {
    return describeUnknownEmit(emit, emitKinds);
  }
  return {
    ...(result as EngineOptions),
    emit: emit === "svg" ? "json" : emit,
    hasPasses: options.passes !== undefined,
    hasRegisters: options.registers !== undefined,
  };
}
