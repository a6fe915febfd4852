// All that the playground shows depends on this, and so all that a link or a reload must bring back.
import type { Example } from "../examples/index.js";
import { defaultRunInput, type RunInput } from "../views/run/run-view.js";
import { defaultSettings, type PassEntry, parsePasses, type Settings } from "./settings.js";

export const viewNames = ["graph", "changes", "legalizer", "registers", "run", "compare"] as const;
export type ViewName = (typeof viewNames)[number];

export interface State {
  source: string;
  /** The name of the file that it came from, or that it is saved as. */
  fileName: string;
  /** The id of the example that it is, or that it grew out of. */
  example: string;
  /** Empty for the one that looks like the user's own. */
  function: string;
  settings: Settings;
  /** What Compare holds the settings against. */
  pinned: Settings | null;
  /** The target whose pipeline is shown; empty for the module's own. */
  target: string;
  /** The targets whose assembly is shown, besides that one's. */
  targets: string[];
  /** A pipeline row's key; empty for the optimizer's last change. */
  step: string;
  view: ViewName;
  showsDirectives: boolean;
  /** Whether attributes and metadata are hidden, and names demangled. */
  isTidy: boolean;
  run: RunInput;
}

export function defaultState(): State {
  return {
    source: "",
    fileName: "input.ll",
    example: "",
    function: "",
    settings: defaultSettings(),
    pinned: null,
    target: "",
    targets: ["x86-64", "aarch64", "ptx"],
    step: "",
    view: "graph",
    showsDirectives: false,
    isTidy: true,
    run: defaultRunInput(),
  };
}

export function stateOfExample(example: Example): State {
  const state = defaultState();
  const {
    id,
    source,
    passes,
    registers = 0,
    target = "",
    targets = state.targets,
    step = "",
    view = "graph",
  } = example;
  const { arguments: given = [], runs = false, grid = state.run.grid, block = state.run.block } = example;
  return {
    ...state,
    source,
    fileName: `${id}.ll`,
    example: id,
    settings: { ...state.settings, passes: passes === undefined ? null : parsePasses(passes), registers },
    target,
    targets,
    step,
    view: view as ViewName,
    run: { ...state.run, isOn: runs, arguments: given, grid, block },
  };
}

/** Gives back a value that is what it should be, or throws an error that names its `path`. */
type Reader<Value> = (value: unknown, path: string) => Value;

function check<Value>(expected: string, test: (value: unknown) => boolean): Reader<Value> {
  return (value, path) => {
    if (!test(value)) {
      throw new Error(`its ${path || "content"} is not ${expected}`);
    }
    return value as Value;
  };
}

const text = (most: number) =>
  check<string>(`a text of at most ${most} characters`, (value) => typeof value === "string" && value.length <= most);
const word = check<string>("a name", (value) => typeof value === "string" && /^[a-z][-\w]{0,63}$/.test(value));
const flag = check<boolean>("true or false", (value) => typeof value === "boolean");
const count = check<number>(
  "a whole number",
  (value) => Number.isInteger(value) && Number(value) >= 0 && Number(value) < 2 ** 31,
);
const anyObject = check<Record<string, unknown>>(
  "an object",
  (value) => typeof value === "object" && value !== null && !Array.isArray(value),
);
const oneOf = <Value>(...known: Value[]) =>
  check<Value>(`one of ${known.join(", ")}`, (value) => known.includes(value as Value));

function orNull<Value>(read: Reader<Value>): Reader<Value | null> {
  return (value, path) => (value === null ? null : read(value, path));
}

function listOf<Value>(read: Reader<Value>, most: number): Reader<Value[]> {
  const list = check<unknown[]>(`a list of at most ${most}`, (value) => Array.isArray(value) && value.length <= most);
  return (value, path) => list(value, path).map((item, index) => read(item, `${path}[${index}]`));
}

function byName<Value>(read: Reader<Value>): Reader<Record<string, Value>> {
  return (value, path) => {
    const names = listOf(word, 64)(Object.keys(anyObject(value, path)), `${path} key`);
    return Object.fromEntries(names.map((name) => [name, read(anyObject(value, path)[name], `${path}.${name}`)]));
  };
}

/** A field that is missing gets its default, and one that is unknown is left out. */
function fields<Value extends object>(
  defaults: () => Partial<Value>,
  readers: { [Key in keyof Value]: Reader<Value[Key]> },
): Reader<Value> {
  return (value, path) => {
    const given: Record<string, unknown> = { ...defaults(), ...anyObject(value, path) };
    const entries = Object.entries<Reader<unknown>>(readers);
    return Object.fromEntries(
      entries.map(([key, read]) => [key, read(given[key], path ? `${path}.${key}` : key)]),
    ) as Value;
  };
}

export const mostPasses = 500;

const settings = fields<Settings>(defaultSettings, {
  level: oneOf(0, 1, 2),
  passes: orNull(
    listOf(
      fields<PassEntry>(() => ({ parameters: {}, isOn: true }), { name: word, parameters: byName(count), isOn: flag }),
      mostPasses,
    ),
  ),
  machinePasses: byName(flag),
  registers: count,
  syntax: oneOf("intel", "att"),
});

const state = fields<State>(defaultState, {
  source: text(2 ** 28),
  fileName: text(1024),
  example: text(64),
  function: text(65536),
  settings,
  pinned: orNull(settings),
  target: text(64),
  targets: listOf(word, 16),
  step: text(80),
  view: oneOf(...viewNames),
  showsDirectives: flag,
  isTidy: flag,
  run: fields<RunInput>(defaultRunInput, {
    isOn: flag,
    arguments: listOf(text(2 ** 20), 4096),
    fromMain: flag,
    grid: text(256),
    block: text(256),
  }),
});

/** Checks every field of a state that comes from outside. */
export function readState(value: unknown): State {
  return state(value, "");
}
