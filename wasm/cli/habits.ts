// The flags that people bring from opt, llc and clang. Each does what it does there, or says what to write instead.
import type { CompileOptions, Compiler, Emit } from "../api/types.js";
import { type Flag, UsageError } from "./flags.js";

export interface Habits {
  options: CompileOptions;
  /** `opt -S` asks for IR, unless `--emit` says otherwise. */
  defaultEmit: Emit;
  /** Those that were given as flags, as in `opt -mem2reg`. */
  passFlags: string[];
  dropsOutput: boolean;
}

function setLevel({ options }: Habits, level: string): void {
  if (!/^[0-3s]$/.test(level)) {
    throw new UsageError(`there is no level '${level}'; choose from -O0, -O1, -O2, -O3 and -Os`);
  }
  options.optimizeSize = level === "s" || undefined;
  options.optLevel = level === "s" ? undefined : (Number(level) as CompileOptions["optLevel"]);
}

const parameterFlags = {
  "-unroll-count": "loop-unroll<count",
  "-unroll-peel-count": "loop-peel<count",
  "-force-vector-width": "loop-vectorize<width",
  "-force-vector-interleave": "loop-vectorize<interleave",
};

export const habitFlags: readonly Flag<Habits>[] = [
  { names: ["-S", "-emit-llvm"], apply: (habits) => Object.assign(habits, { defaultEmit: "ir" }) },
  { names: ["-disable-output", "-analyze"], apply: (habits) => Object.assign(habits, { dropsOutput: true }) },
  { names: ["-masm"], value: "intel|att", apply: ({ options }, syntax) => Object.assign(options, { syntax }) },
  {
    names: [
      "-pass-remarks",
      "-pass-remarks-missed",
      "-pass-remarks-analysis",
      "-Rpass",
      "-Rpass-missed",
      "-Rpass-analysis",
    ],
    value: "PATTERN",
    apply: ({ options }) => Object.assign(options, { remarks: true }),
  },
  ...Object.entries(parameterFlags).map(
    ([name, opening]): Flag<Habits> => ({
      names: [name],
      value: "N",
      apply: ({ options }, count) =>
        Object.assign(options, { enable: [options.enable ?? [], `${opening}=${count}>`].flat() }),
    }),
  ),
];

/** These ask for what is so anyway. */
const idleFlags =
  /^(enable-new-pm(=.*)?|bugpoint-enable-legacy-pm|opaque-pointers|disable-verify|filetype=asm|relocation-model=pic|fPIC|f|basic-?aa|tbaa)$/;

const advice: readonly (readonly [RegExp, string])[] = [
  [/^Oz$/, "the nearest level is -Os"],
  [/^Og$/, "the nearest level is -O1"],
  [/^O(fast|[4-9])$/, "the highest level is -O3"],
  [/^(c|filetype)$/, "Passlens writes assembly, which your C compiler can assemble"],
  [/^g\w*$/, "lines come with the source or the IR, and need no flag"],
  [/^print-(before|before-all|changed)$/, "--print-after all shows the code after every pass"],
  [/^(filter-print-funcs|cfg-func-name)$/, "--function chooses one function"],
  [/^debug(-only|-pass|-pass-manager)?$/, "--remarks says what each pass did, and why it declined"],
  [/^inline-threshold$/, "--enable 'inline<threshold=N>' sets that, in instructions"],
  [
    /^(view-cfg(-only)?|dot-(post-?)?dom(-only)?)$/,
    "--emit svg draws the graphs, and 'passlens serve' their dominators too",
  ],
  [/^load(-pass-plugin)?$/, "LLVM's plugins cannot be loaded; --rules adds rewrites of your own"],
];

const drawingPass = /^dot-cfg(-only)?$/;

/** For a flag that is in no table. False if it means nothing to LLVM's tools either. */
export function applyHabit(compiler: Compiler, habits: Habits, word: string): boolean {
  const bare = word.replace(/^--?/, "");
  const [name] = bare.split("=");
  const refusalOf = (passes: string) =>
    compiler.compile("", { passes, emit: "ir" }).diagnostics.find(({ severity }) => severity === "error");
  if (name === "O") {
    setLevel(habits, bare.slice("O=".length) || "1");
  } else if (drawingPass.test(bare) || (/^[-\w]+$/.test(bare) && !refusalOf(bare))) {
    habits.passFlags.push(bare);
  } else if (/^[-\w]+$/.test(bare) && !refusalOf(`print<${bare}>`)) {
    habits.passFlags.push(`print<${bare}>`);
  } else if (!idleFlags.test(bare)) {
    const refusal = refusalOf(name)?.message ?? "";
    const instead = advice.find(([pattern]) => pattern.test(name))?.[1];
    if (instead || refusal.includes("LLVM's")) {
      throw new UsageError(instead ? `Passlens has no '-${name}'; ${instead}` : refusal);
    }
    return false;
  }
  return true;
}

/** Makes one list of the passes, of which `dot-cfg` stands for the graphs as the output. */
export function settleHabits(habits: Habits): void {
  const { options, passFlags } = habits;
  if (passFlags.length > 0) {
    const level = options.optimizeSize ? "s" : options.optLevel;
    const earlier = options.passes ?? (level === undefined ? "" : `default<O${level}>`);
    options.passes = [earlier, ...passFlags].filter(Boolean).join();
  }
  const drawing = /(?<![-\w])dot-cfg(-only)?(?=[\s)]*$)/;
  if (options.passes !== undefined && drawing.test(options.passes)) {
    options.passes = options.passes.replace(drawing, "no-op-function");
    Object.assign(habits, { defaultEmit: "dot", dropsOutput: false });
  } else if (habits.dropsOutput) {
    habits.defaultEmit = "ir";
  }
}
