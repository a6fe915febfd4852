// Gives each optimization record to a step. A record names its pass, but not which of that pass's runs it is from. Both
// lists are in the order of events, so a record goes to the next run that could have made it.
import type { Remark, Step } from "../schema/results.js";
import type { OptimizationRecord } from "./records.js";

/** The passes whose records go by another name than their banners do. */
const bannerNames = new Map([
  ["inline", /^(?:Module)?InlinerPass|Integration\/Inlining/],
  ["always-inline", /^AlwaysInliner|^Inliner for always/],
  ["loop-unroll", /^Loop(?:Full)?UnrollPass|^Unroll loops/],
  ["loop-delete", /LoopDeletion|Delete dead loops/],
  ["TTI", /Unroll/],
  ["transform-warning", /WarnMissedTransformations/],
  ["regalloc", /Register Allocator|RAGreedy|RegAlloc/],
  ["asm-printer", /Assembly Printer|AsmPrinter/],
  ["argpromotion", /ArgumentPromotion/],
  ["deadargelim", /DeadArgumentElimination/],
  ["sdagisel", /Instruction Selection/],
]);

function bare(name: string): string {
  return name.toLowerCase().replace(/pass$|[^a-z\d]/g, "");
}

function isRunOf(pass: string, { name }: Step): boolean {
  const flag = /\(([-\w]+)\)$/.exec(name)?.[1];
  const isNamed = bannerNames.get(pass)?.test(name) || bare(flag ?? name).startsWith(bare(pass));
  return isNamed && !name.startsWith("before ");
}

/** The steps with their remarks. What no step can have made goes to the first, and says whose it is. */
export function withRemarks(name: string, steps: readonly Step[], records: readonly OptimizationRecord[]): Step[] {
  const result = steps.map((step) => ({ ...step, remarks: [] as Remark[] }));
  const runsOf = new Map<string, Step[]>();
  let now = 0;
  for (const { tag, pass: named, message } of result.length > 0 ? records : []) {
    const pass = named === "inline" && message.includes("always inline attribute") ? "always-inline" : named;
    const all = runsOf.get(pass) ?? result.filter((step) => isRunOf(pass, step));
    runsOf.set(pass, all);
    const isApplied = tag === "Passed" && pass !== "TTI";
    const runs = isApplied && all.some(({ changed }) => changed) ? all.filter(({ changed }) => changed) : all;
    const step = runs.find(({ index }) => index >= now) ?? runs.at(-1);
    now = Math.max(now, step?.index ?? 0);
    (step ?? result[0]).remarks.push({
      pass: step?.name ?? pass,
      function: name,
      kind: isApplied ? "applied" : "declined",
      message: step ? message : `${message} (${pass}, which has no step in the log)`,
      line: 0,
      ...(tag.startsWith("Analysis") && { isAnalysis: true }),
    });
  }
  return result;
}
