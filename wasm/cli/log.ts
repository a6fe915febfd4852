// passlens LOG: lists a function's steps in a log of LLVM's passes, or emits one of them, or all as a page.
import { LogReader } from "../api/logs.js";
import type { CompileOptions, Snapshot, Source, Step, Trace } from "../api/types.js";
import { renderDot } from "../render/dot.js";
import { inSurroundings } from "../render/graphs.js";
import { renderSvg } from "../render/svg.js";
import { compileOptionRules } from "../schema/generated/options.js";
import { UsageError } from "./flags.js";
import { renderPage } from "./html.js";
import { demangler } from "./load.js";
import type { LogSettings } from "./log-flags.js";
import { formatMessage, printable } from "./messages.js";
import { printError } from "./streams.js";

export interface GivenLog {
  /** For messages. */
  name: string;
  text: string;
  records?: Source;
}

const optionsOfLogs = ["emit", "function", "remarks"];
const optionsOfLlvm = ["language", "includeDirectory", "define", "target", "cpu", "optLevel", "optimizeSize"];
const howToCompile = "to compile a step, pipe what '--step STEP --emit ir' prints into 'passlens -'";

/** What steers our own passes has no bearing on what LLVM did. */
export function refuseOtherOptions(options: CompileOptions, { usesLlvm }: LogSettings): void {
  const allowed = usesLlvm ? [...optionsOfLogs, ...optionsOfLlvm] : optionsOfLogs;
  const other = Object.keys(options).find((name) => !allowed.includes(name));
  const isCompiled = options.emit === "asm" || options.emit === "legal-ir";
  if (other || isCompiled) {
    const flag = other ? (Reflect.get(compileOptionRules, other)?.flag ?? `--${other}`) : `--emit ${options.emit}`;
    throw new UsageError(`'${flag}' has no bearing on a log of LLVM's passes; ${howToCompile}`);
  }
}

function listSteps({ function: name, steps, functions }: Trace): string {
  const rows = steps.map(({ index, name, changed, instructions, blocks, dump }) => {
    const size = dump?.problem ? ["?", "?"] : changed ? [instructions, blocks] : ["·", "·"];
    return [index, dump?.line ?? 0, ...size, name].map(String);
  });
  const table = [["step", "line", "instructions", "blocks", "pass"], ...rows];
  const widths = table[0].map((_, column) => table.reduce((most, row) => Math.max(most, row[column].length), 0));
  const lines = table.map((row) =>
    row.map((cell, column) => cell.padStart(column < 4 ? widths[column] : 0)).join("  "),
  );
  const others = functions.length > 1 ? `; --function chooses among the log's ${functions.length} functions` : "";
  const changes = steps.slice(1).filter(({ changed }) => changed).length;
  return printable(`@${name}: ${steps.length} steps, of which ${changes} change it${others}\n${lines.join("\n")}\n`);
}

/** A name may end in `#2` for the pass's second run. With no choice, it is the last step that has such code. */
function chooseStep(steps: readonly Step[], choice: string | undefined, emit: string): Step {
  if (choice === undefined) {
    const kind = emit === "mir" ? "machine" : "ir";
    const readable = steps.filter(({ blocks, dump }) => blocks > 0 && !dump?.problem);
    const found =
      readable.findLast((step) => step.kind === kind) ?? (emit.endsWith("ir") ? undefined : readable.at(-1));
    if (!found) {
      throw new UsageError(`the log has no ${kind === "ir" ? "IR" : "machine code"} of this function`);
    }
    return found;
  }
  const [, name, run = "1"] = /^(.*?)(?:#(\d+))?$/s.exec(choice) ?? [];
  const runs = steps.filter((step) => step.name === name || step.name.endsWith(` (${name})`));
  const found = /^\d+$/.test(choice) ? steps[Number(choice)] : runs[Number(run) - 1];
  if (!found) {
    throw new UsageError(`the function has no step '${choice}'; without --emit and --step, the command lists them`);
  }
  return found;
}

function emitStep(emit: string, { dump, name }: Step, snapshot: Snapshot, say: (note: string) => void): string {
  const isText = emit === "ir" || emit === "mir";
  if (dump?.problem && !(isText && snapshot.text)) {
    throw new UsageError(`the step ${name} has no code to show: ${dump.problem}`);
  }
  if (emit === "ir" && !snapshot.module && snapshot.kind === "ir") {
    say(`the dump of ${name} lacks its types, attributes and metadata; -print-module-scope makes LLVM print them`);
  }
  if (isText) {
    return snapshot.module ?? `${snapshot.text}\n`;
  }
  const { module, text, ...graph } = inSurroundings(snapshot);
  if (emit === "json") {
    return `${JSON.stringify({ functions: [graph] })}\n`;
  }
  return emit === "svg" ? renderSvg([graph]) : renderDot(graph);
}

/** Says what there is to say on stderr. */
export async function showLog({ name, text, records }: GivenLog, given: CompileOptions, settings: LogSettings) {
  const reader = new LogReader(text, (kind, word, symbols) => demangler().lookUpName(kind, word, symbols));
  const files = records === undefined ? {} : { [settings.records ?? "records"]: records };
  const options = { function: given.function, files };
  const trace = reader.trace(options);
  const { status, badOptions, steps } = trace;
  for (const { severity, message, line } of trace.diagnostics) {
    printError(formatMessage(badOptions ? "passlens" : line > 0 ? `${name}:${line}` : name, severity, message));
  }
  for (const { dump, remarks } of given.remarks ? steps : []) {
    printError(
      remarks
        .map(({ message, pass }) => formatMessage(`${name}:${dump?.line}`, "remark", `${message} [${pass}]`))
        .join(""),
    );
  }
  const emit: string | undefined = given.emit ?? (settings.step === undefined ? undefined : "ir");
  if (status !== "ok" || emit === undefined) {
    return { status, badOptions, output: status === "ok" ? listSteps(trace) : "" };
  }
  if (emit === "html") {
    if (settings.step !== undefined) {
      throw new UsageError("--emit html shows every step, so it takes no --step");
    }
    return {
      status,
      badOptions,
      output: await renderPage("", trace, (step) => reader.snapshot(options, step)),
    };
  }
  const step = chooseStep(steps, settings.step, emit);
  const say = (note: string) => printError(formatMessage(`${name}:${step.dump?.line}`, "note", note));
  return { status, badOptions, output: emitStep(emit, step, reader.snapshot(options, step.index) as Snapshot, say) };
}
