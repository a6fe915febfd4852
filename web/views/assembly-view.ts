// One target's assembly, with help for the opcode that is pointed at.
import type { CompileResult, Snapshot, TargetInfo } from "passlens";
import { copyButton, countOf, download, element, notice, signButton } from "./dom.js";
import { Listing, type ListingLine, originNotes } from "./listing.js";
import { OpcodeHelp } from "./opcode-help.js";
import type { Presenter } from "./presenter.js";

export interface AssemblyContent {
  result: CompileResult;
  /** The function's name, for the file's. */
  name: string;
  showsDirectives: boolean;
  presenter: Presenter;
  /** The traced function after its last step. It links lines by instruction, and not only by input line. */
  lastSnapshot?: Snapshot;
  originOf?(line: number): string | undefined;
}

/** Data stays, since code that loads a constant cannot be read without it. So does a PTX function's signature. */
const directive =
  /^\s*(?:$|\.(?!L|(?:byte|short|long|quad|x?word|ascii|asciz|zero|visible|entry|extern|func|param|weak \.)\b))/;

/** Turns tabs into spaces that line the operands up. */
export function presentAssembly(text: string, presenter: Presenter): string {
  const aligned = text.replace(/^\t([^\t]+)\t/, (_, opcode) => `  ${opcode.padEnd(5)} `).replace(/\t+/g, "  ");
  return presenter.code(aligned, "machine");
}

export function assemblyLines({ output, outputLines }: CompileResult, showsDirectives: boolean): ListingLine[] {
  return output
    .trimEnd()
    .split("\n")
    .map((text, index) => ({ text, line: outputLines[index] ?? 0, serial: 0 }))
    .filter(({ text }) => showsDirectives || !directive.test(text));
}

export function countInstructions(result: CompileResult): number {
  return result.output.match(/^\t[a-z@]/gm)?.length ?? 0;
}

/**
 * Both are in the same order, so the nth line with some text and input line is the nth such instruction. A branch is
 * spelled otherwise in the snapshot, and stays linked by its input line.
 */
function addSerials(lines: ListingLine[], { blocks }: Snapshot): void {
  const byLine = new Map<number, Map<string, number[]>>();
  for (const { instructions } of blocks.toReversed()) {
    for (const { serial, line, text } of instructions.toReversed()) {
      const queues = byLine.get(line) ?? new Map<string, number[]>();
      byLine.set(line, queues);
      for (const part of text.includes(";") ? text.split(/;+ ?/) : [text]) {
        const queue = queues.get(part) ?? [];
        queue.push(serial);
        queues.set(part, queue);
      }
    }
  }
  for (const row of lines) {
    const text = row.text.slice(1, row.text.endsWith(";") ? -1 : undefined).replace("\t", " ");
    row.serial = byLine.get(row.line)?.get(text)?.pop();
  }
}

export class AssemblyView {
  readonly element: HTMLElement;
  readonly listing: Listing;
  readonly #count = element("span", { className: "quiet spacer" });
  readonly #problem = notice();
  readonly #helpLine = element("p", { className: "opcode-help", hidden: true });
  readonly #target: TargetInfo;
  #help?: OpcodeHelp;
  #content?: AssemblyContent;

  constructor(target: TargetInfo) {
    this.#target = target;
    this.listing = new Listing(`${target.name} assembly`);
    const output = () => this.#content?.result.output ?? "";
    const save = () =>
      download(`${this.#content?.name}-${target.name}.${target.name === "ptx" ? "ptx" : "s"}`, output());
    const heading = element(
      "div",
      { className: "tools" },
      element("h3", { title: target.help }, target.name),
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
    const { result, showsDirectives, presenter, lastSnapshot, originOf } = content;
    const lines = assemblyLines(result, showsDirectives);
    const count = countInstructions(result);
    if (lastSnapshot?.kind === "machine") {
      addSerials(lines, lastSnapshot);
    }
    const error = result.diagnostics.find(({ severity }) => severity === "error");
    const reason = error ?? result.diagnostics.findLast(({ line }) => line === 0);
    this.#problem.textContent = reason
      ? `${reason.line ? `Line ${reason.line}: ` : ""}${presenter.code(reason.message, "machine")}`
      : "There is no code.";
    this.#problem.hidden = !error && count > 0;
    this.#count.title = countOf(count, "instruction");
    const [number, noun] = this.#count.title.split(" ");
    this.#count.replaceChildren(...(count > 0 ? [number, element("span", { className: "noun" }, ` ${noun}`)] : []));
    this.listing.show(lines, {
      language: "assembly",
      present: (text) => presentAssembly(text, presenter),
      noteOf: originOf && originNotes(lines, originOf),
    });
    this.element.classList.remove("waiting");
  }

  /** Fades what is shown, since something newer is on its way. */
  wait(): void {
    this.element.classList.add("waiting");
  }

  #explain(row: Element | null): void {
    const mnemonic = row?.querySelector(".opcode")?.textContent ?? "";
    this.#help ??= new OpcodeHelp(this.#target);
    const words = row?.querySelector("code")?.textContent?.trim().split(/\s+/) ?? [];
    const opcode = /^(?:lock|rep)$/.test(mnemonic) ? words[1] : mnemonic;
    const help = opcode && this.#help.describe(opcode);
    this.#helpLine.hidden = !help;
    this.#helpLine.replaceChildren(element("b", {}, opcode), ` ${help}`);
  }
}
