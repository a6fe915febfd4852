// The source that IR was made from, tied to the IR's lines by its debug locations.
import type { EmbeddedSource, LineOrigin, Span } from "passlens";
import { holds, type Position } from "./subject.js";

/** Front ends each have their own way to split a path into a folder and a name. */
export function lastPartOf(path: string): string {
  return path.replace(/^.*[/\\]/s, "");
}

export class DebugSource {
  /** By the line of the IR. A location is only a column, so its span is the token there. */
  readonly #spans = new Map<number, Span>();

  /** The first origin is the function's own. Nothing if the text of its file is not at hand. */
  static find(origins: readonly LineOrigin[], known: readonly EmbeddedSource[]): DebugSource | undefined {
    const name = lastPartOf(origins[0]?.file ?? "");
    const found = known.find(({ file }) => lastPartOf(file) === name);
    return found && new DebugSource(name, found.text, origins);
  }

  constructor(
    readonly name: string,
    readonly text: string,
    origins: readonly LineOrigin[],
  ) {
    const lines = text.split(/\r?\n/);
    for (const origin of origins) {
      const place = [origin, origin.inlinedAt].find((place) => place && lastPartOf(place.file) === name);
      if (place && place.sourceLine <= lines.length) {
        const line = place.sourceLine;
        const characters = [...lines[line - 1]];
        const column = place.sourceColumn || lines[line - 1].search(/\S|$/) + 1;
        const [token = " "] = /^(?:\w+|[-+<>=!&|*/%^]+)/.exec(characters.slice(column - 1, column + 80).join("")) ?? [];
        this.#spans.set(origin.line, { line, column, endLine: line, endColumn: column + token.length });
      }
    }
  }

  spanOf(irLine: number): Span | undefined {
    return this.#spans.get(irLine);
  }

  /** The IR's lines for the token at a position, or for its whole line if that token has none. */
  linesAt(position: Position): number[] {
    const onLine = [...this.#spans].filter(([, span]) => span.line === position.line);
    const onToken = onLine.filter(([, span]) => holds(span, position));
    return (onToken.length > 0 ? onToken : onLine).map(([irLine]) => irLine);
  }
}
