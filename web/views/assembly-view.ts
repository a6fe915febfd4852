// The assembly of several targets, side by side.
import type { CompileResult } from "passlens";
import { countOf, element, notice } from "./dom.js";
import { Listing } from "./listing.js";

interface Column {
  root: HTMLElement;
  summary: HTMLElement;
  problems: HTMLElement;
  listing: Listing;
  result?: CompileResult;
}

/** Directives that tell a reader nothing about the code. */
const bookkeeping =
  /^\s*(\.(cfi_\w+|file|loc|type|size|globl|p2align|text|section|ident|arch|fpu|syntax|arm|eabi_attribute|intel_syntax|fnstart|fnend|cantunwind|save|vsave|pad|setfp)\b|$)/;

export class AssemblyView {
  readonly #host: HTMLElement;
  #columns = new Map<string, Column>();
  #showsDirectives = false;

  constructor(host: HTMLElement) {
    this.#host = host;
  }

  setTargets(targets: readonly string[]): void {
    this.#columns = new Map(targets.map((target) => [target, this.#columns.get(target) ?? makeColumn(target)]));
    this.#host.replaceChildren(...[...this.#columns.values()].map(({ root }) => root));
  }

  setShowsDirectives(showsDirectives: boolean): void {
    this.#showsDirectives = showsDirectives;
    for (const [target, { result }] of this.#columns) {
      this.show(target, result);
    }
  }

  show(target: string, result: CompileResult | undefined): void {
    const column = this.#columns.get(target);
    if (!column) {
      return;
    }
    column.result = result;
    const { output = "", outputLines = [], diagnostics = [] } = result ?? {};
    const lines = output
      .split("\n")
      .map((text, index) => ({ text, line: outputLines[index] ?? 0 }))
      .filter(({ text }) => this.#showsDirectives || !bookkeeping.test(text));
    const instructions = lines.filter(({ text }) => /^\s+[a-z@]/i.test(text)).length;
    column.summary.textContent = instructions > 0 ? countOf(instructions, "instruction") : "";
    column.problems.replaceChildren(
      ...diagnostics
        .filter(({ severity }) => severity !== "warning")
        .map(({ message, line }) => notice(line > 0 ? `Line ${line}: ${message}` : message)),
    );
    column.listing.show(lines, "assembly");
  }
}

function makeColumn(target: string): Column {
  const summary = element("span", { className: "quiet" });
  const problems = element("div");
  const listing = new Listing(`${target} assembly`);
  const root = element("div", { className: "column" }, element("h3", {}, target, summary), problems, listing.element);
  return { root, summary, problems, listing };
}
