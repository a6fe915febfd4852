// Makes real compilers' output readable: hides attributes and metadata, and shows demangled names.
import type { Snapshot } from "passlens";
import { type GraphNode, oneLine } from "passlens/render";

/** Strings and names come first, so that nothing inside them is taken for noise. */
const noise =
  /("[^"]*"|[%@][-\w$.]+)|, ![-\w.]+ !(?:\d+|\{\})| #\d+\b|, align \d+| (?:noundef|nonnull|noalias|nocapture|readonly|writeonly|writable|dead_on_\w+|immarg|align \d+|(?:dereferenceable\w*|captures|range|nofpclass)\([^()]*\))(?= )/g;
const mayHaveNoise = /[!#(]|align /;
/** In LLVM's own machine code, from a log. */
const machineNoise = /,? debug-location !\d+|; \S+:\d+(?::\d+)?(?: @\[.*)?$|(?<=<regmask) [^>]*/g;
const mangledName = /"(_{1,2}[ZR][\w$.]+)"|(?<![\w$.])(_{1,2}[ZR][\w$.]+)/g;

export interface Presenter {
  /** A function's name, without its sigil. */
  name(name: string): string;
  code(text: string, kind: Snapshot["kind"]): string;
}

export const verbatim: Presenter = { name: (name) => name, code: (text) => text };

export function tidyPresenter(demangle: (name: string) => string = (name) => name): Presenter {
  const showName = (whole: string, quoted?: string, bare?: string) => {
    const name = demangle(quoted ?? bare ?? "");
    return name === (quoted ?? bare) ? whole : `"${name.replaceAll('"', "'")}"`;
  };
  return {
    name: demangle,
    code(text, kind) {
      const plain = /debug-location !|<regmask /.test(text) ? text.replace(machineNoise, "") : text;
      const clean = kind === "ir" && mayHaveNoise.test(text) ? text.replace(noise, "$1") : plain;
      return clean.includes("_") ? clean.replace(mangledName, showName) : clean;
    },
  };
}

/** A block of more instructions than `mostRows` says how many it leaves out, and keeps its last. */
export function presentNodes(
  nodes: readonly GraphNode[],
  kind: Snapshot["kind"],
  presenter: Presenter,
  mostRows = Number.POSITIVE_INFINITY,
): GraphNode[] {
  return nodes.map((node) => {
    const { instructions: all } = node;
    const gap = { serial: 0, line: 0, text: `; ${all.length - mostRows + 2} more, which the listing shows` };
    const shown = all.length > mostRows ? [...all.slice(0, mostRows - 2), gap, all[all.length - 1]] : all;
    const instructions = shown.map((row) => {
      const text = presenter.code(oneLine(row.text), kind);
      return text === row.text ? row : { ...row, text };
    });
    return { ...node, instructions };
  });
}
