// One target's assembly, with help for the opcode that is pointed at.
import type { CompileResult, Diagnostic, Span, TargetInfo } from "passlens";
import type { OriginOf } from "../../steps/origins.js";
import { copyButton, countOf, download, element, notice, setText, signButton } from "../common/dom.js";
import type { Presenter } from "../common/presenter.js";
import { Listing, type ListingLine, originNotes } from "../listing/listing.js";

export interface AssemblyContent {
  result: CompileResult;
  /** The function's name, for the file's. */
  name: string;
  showsDirectives: boolean;
  presenter: Presenter;
  /** What `TracedFunction.adopt` gave for the result, unless it is the trace itself. */
  serialOffset?: number;
  /** The warnings that the host lists itself. */
  listedElsewhere?: readonly Diagnostic[];
  originOf?: OriginOf;
  /** A few words for a line's end, in place of its origin. */
  noteOf?(line: AssemblyLine): string | undefined;
}

export interface AssemblyLine extends ListingLine {
  help?: string;
  span?: Span;
}

const mostWarnings = 20;
/** In pixels. The heading needs the first, and a few long lines are not worth more than the second. */
const [leastWidth, mostWidth] = [190, 360];

/** Data stays, since code that loads a constant cannot be read without it. So does a PTX function's signature. */
const directive =
  /^\s*(?:$|\.(?!L|(?:byte|short|long|quad|x?word|ascii|asciz|zero|visible|entry|extern|func|param|weak \.)\b))/;

/** Turns tabs into spaces that line the operands up. */
export function presentAssembly(text: string, presenter: Presenter): string {
  const aligned = text.replace(/^\t([^\t]+)\t/, (_, opcode) => `  ${opcode.padEnd(5)} `).replace(/\t+/g, "  ");
  return presenter.code(aligned, "machine");
}

export function assemblyLines(result: CompileResult, showsDirectives: boolean, serialOffset = 0): AssemblyLine[] {
  const { output, outputLines, outputSpans, lineage } = result;
  return output
    .trimEnd()
    .split("\n")
    .map((text, index) => {
      const serial = lineage?.outputSerials[index];
      const help = lineage?.help[lineage.outputHelp[index]];
      return {
        text,
        line: outputLines[index] ?? 0,
        span: outputSpans?.[index] ?? undefined,
        serial: serial && serial + serialOffset,
        help,
      };
    })
    .filter(({ text }) => showsDirectives || !directive.test(text));
}

export function countInstructions(result: CompileResult): number {
  return result.output.match(/^\t[a-z@]/gm)?.length ?? 0;
}

export class AssemblyView {
  readonly element: HTMLElement;
  readonly listing: Listing<AssemblyLine>;
  readonly #number = element("span");
  readonly #noun = element("span", { className: "noun" });
  readonly #count = element("span", { className: "quiet spacer count" }, this.#number, this.#noun);
  readonly #problem = notice();
  readonly #helpLine = element("p", { className: "opcode-help", hidden: true });
  readonly #warnings = element("ul", { className: "warnings", tabIndex: 0, hidden: true });
  #content?: AssemblyContent;

  /** The control goes beside the target's name. */
  constructor(target: TargetInfo, control?: HTMLElement) {
    this.listing = new Listing(`${target.name} assembly`);
    this.#warnings.ariaLabel = `${target.name} warnings`;
    const output = () => this.#content?.result.output ?? "";
    const save = () =>
      download(`${this.#content?.name}-${target.name}.${target.name === "ptx" ? "ptx" : "s"}`, output());
    const heading = element(
      "div",
      { className: "tools" },
      element("h3", { title: target.help }, target.name),
      control ?? "",
      this.#count,
      copyButton("Copy", output, { className: "plain", title: `Copy the ${target.name} assembly` }),
      signButton("↓", `Download the ${target.name} assembly`, save),
    );
    this.#problem.hidden = true;
    this.element = element(
      "div",
      { className: "view assembly-view" },
      heading,
      this.#problem,
      this.#warnings,
      this.listing.element,
      this.#helpLine,
    );
    for (const name of ["pointerover", "passlens-point"]) {
      this.listing.element.addEventListener(name, ({ target }) => this.#explain((target as Element).closest(".line")));
    }
    for (const name of ["pointerleave", "blur"]) {
      this.listing.element.addEventListener(name, () => this.#explain(null));
    }
  }

  show(content: AssemblyContent): void {
    this.#content = content;
    const { result, showsDirectives, presenter, serialOffset, listedElsewhere = [], originOf, noteOf } = content;
    const lines = assemblyLines(result, showsDirectives, serialOffset);
    const count = countInstructions(result);
    const listed = new Set(listedElsewhere.map(({ line, message }) => `${line} ${message}`));
    this.#showWarnings(
      result.diagnostics.filter(({ line, message }) => !listed.has(`${line} ${message}`)),
      presenter,
    );
    const error = result.diagnostics.find(({ severity }) => severity === "error");
    const reason = error ?? result.diagnostics.findLast(({ severity, line }) => severity === "note" && line === 0);
    const problem = reason
      ? `${reason.line ? `Line ${reason.line}: ` : ""}${presenter.code(reason.message, "machine")}`
      : "There is no code.";
    setText(this.#problem, problem);
    this.#problem.hidden = !error && count > 0;
    this.#count.title = countOf(count, "instruction");
    const [number, noun] = count > 0 ? this.#count.title.split(" ") : ["", ""];
    setText(this.#number, number);
    setText(this.#noun, noun && ` ${noun}`);
    this.listing.show(lines, {
      language: "assembly",
      present: (text) => presentAssembly(text, presenter),
      noteOf: noteOf ?? (originOf && originNotes(lines, originOf)),
    });
    this.element.classList.remove("waiting");
    this.element.style.setProperty("--needed-width", `${this.neededWidth}`);
  }

  get neededWidth(): number {
    return Math.min(Math.max(this.listing.neededWidth, leastWidth), mostWidth);
  }

  /** Fades what is shown, since something newer is on its way. */
  wait(): void {
    this.element.classList.add("waiting");
  }

  /** Those about the whole module come first, since no line of the editor shows them. */
  #showWarnings(diagnostics: readonly Diagnostic[], presenter: Presenter): void {
    const warnings = diagnostics.filter(({ severity }) => severity === "warning").sort((a, b) => a.line - b.line);
    const items = warnings.slice(0, mostWarnings).map(({ line, message }) => {
      const text = `${line ? ` line ${line}:` : ""} ${presenter.code(message, "machine")}`;
      return element("li", { title: message }, element("b", {}, "warning"), text);
    });
    const rest = warnings.length - items.length;
    this.#warnings.replaceChildren(...items, ...(rest > 0 ? [element("li", {}, `and ${rest} more`)] : []));
    this.#warnings.hidden = warnings.length === 0;
  }

  #explain(row: Element | null): void {
    const mnemonic = [...(row?.querySelectorAll(".opcode") ?? [])].map(({ textContent }) => textContent).join(" ");
    const help = row && this.listing.lineAt(row)?.help;
    this.#helpLine.hidden = !help;
    this.#helpLine.replaceChildren(element("b", {}, mnemonic), ` ${help ?? ""}`);
  }
}
