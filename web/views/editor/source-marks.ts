// Spans of C as Monaco's ranges and decorations. Monaco counts columns in UTF-16 units, and the compiler in characters.
import { editor, type Position, Range } from "monaco-editor/editor.js";
import type { Span } from "passlens";
import { textBeforeColumn } from "../../../wasm/api/columns.js";
import { type SourceNote, summarize } from "../../steps/source-notes.js";
import { firstLineOf } from "../../steps/subject.js";

const longestNote = 64;
const mostNotes = 2000;

export function rangeOf(model: editor.ITextModel, { line, column, endLine, endColumn }: Span): Range {
  const place = (line: number, column: number) => {
    const lineNumber = Math.min(line, model.getLineCount());
    return [lineNumber, textBeforeColumn(model.getLineContent(lineNumber), column).length + 1] as const;
  };
  return new Range(...place(line, column), ...place(endLine, endColumn));
}

export function columnOf(model: editor.ITextModel, { lineNumber, column }: Position): number {
  return [...model.getLineContent(lineNumber).slice(0, column - 1)].length + 1;
}

/** Hovers are Markdown, in which any mark may be escaped. */
function inert(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, "\\$&");
}

/** Their summary ends the line, and has the whole text in a hover. With `underlines`, so does each note's own span. */
export function decorationsFor(
  model: editor.ITextModel,
  all: readonly SourceNote[],
  underlines: boolean,
): editor.IModelDeltaDecoration[] {
  const notes = all.slice(0, mostNotes);
  const stickiness = editor.TrackedRangeStickiness.NeverGrowsWhenTypingAtEdges;
  const underlineOf = (kind: string) => (kind === "error" ? "noted-span faulty" : "noted-span");
  const spans = notes
    .filter(({ kind }) => kind !== "count")
    .map(({ kind, span, text }) => ({
      range: rangeOf(model, firstLineOf(span)),
      options: {
        stickiness,
        ...(underlines
          ? { inlineClassName: underlineOf(kind) }
          : { linesDecorationsClassName: `noted-line ${kind}-note` }),
        hoverMessage: { value: `**${kind}**: ${inert(text.replaceAll("`", ""))}` },
      },
    }));
  const ends = [...summarize(notes, longestNote)].flatMap(([line, summary]) =>
    summary.map(({ kind, text }) => ({
      range: rangeOf(model, { line, column: 2 ** 30, endLine: line, endColumn: 2 ** 30 }),
      options: {
        showIfCollapsed: true,
        after: {
          content: text,
          inlineClassName: `source-note ${kind}-note`,
          inlineClassNameAffectsLetterSpacing: true,
          cursorStops: editor.InjectedTextCursorStops.None,
        },
      },
    })),
  );
  return [...spans, ...ends];
}
