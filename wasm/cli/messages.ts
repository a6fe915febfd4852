// A compile's report, as text for stderr.
import { fstatSync } from "node:fs";
import { textBeforeColumn } from "../api/columns.js";
import { languageMeant } from "../api/languages.js";
import { sourceText } from "../api/source.js";
import type { Analysis, Diagnostic, Report, Span } from "../api/types.js";
import { formatColumns } from "./flags.js";
import { formatFrame, formatLoop } from "./machine-reports.js";

const colours = { error: "1;31", warning: "1;35", note: "1;36", remark: "1;34", caret: "1;32" };
const excerptLength = 160;

/** Input is quoted in messages, and must not be able to command a terminal. */
export function printable(text: string): string {
  return text.replace(/(?![\t\n])\p{Cc}/gu, "\ufffd");
}

export function stderrIsTerminal(): boolean {
  // The first test spares a pipe or a file the making of Node's stream object.
  return fstatSync(2).isCharacterDevice() && process.stderr.isTTY && process.env.TERM !== "dumb";
}

function paint(text: string, colour: keyof typeof colours): string {
  return !process.env.NO_COLOR && stderrIsTerminal() ? `\x1b[${colours[colour]}m${text}\x1b[0m` : text;
}

export function formatMessage(place: string, severity: Diagnostic["severity"] | "remark", message: string): string {
  return `${printable(place)}: ${paint(`${severity}:`, severity)} ${printable(message)}\n`;
}

/** One of these for each character that takes up room. A tab stays, so that it takes up as much. */
function under(text: string, sign: string): string {
  return text.replace(/\p{M}/gu, "").replace(/[^\t]/gu, sign);
}

/** The line, or the part of a long one around the column. Under it stand a caret, and a wave as far as `endColumn`. */
function excerpt(line: string, column: number, endColumn = 0): string {
  const before = column > 0 ? textBeforeColumn(line, column) : (/^\s*/.exec(line)?.[0] ?? "");
  const start = Math.max(0, Math.min(before.length - excerptLength / 2, line.length - excerptLength));
  const [lead, end] = [start > 0 ? "..." : "", start + excerptLength];
  const marks = `^${under(textBeforeColumn(line, endColumn).slice(before.length, end), "~").slice(1)}`;
  const indent = under(lead + before.slice(start), " ");
  return `${lead}${printable(line.slice(start, end))}${end < line.length ? "..." : ""}\n${indent}${paint(marks, "caret")}\n`;
}

/** Such as `util.h:3:14`. */
function placeOf(file: string, line: number, span: Span | undefined): string {
  if (span) {
    return `${span.file ?? file}:${span.line}${span.column > 0 ? `:${span.column}` : ""}`;
  }
  return line > 0 ? `${file}:${line}` : file;
}

export function formatDiagnostics(
  file: string,
  source: Uint8Array,
  { diagnostics, badOptions }: Pick<Report, "diagnostics" | "badOptions">,
): string {
  const hasPlaces = diagnostics.some(({ line }) => line > 0);
  const lines = hasPlaces ? sourceText(source).split(/\r?\n/) : [];
  return diagnostics
    .map(({ severity, message: said, line, column, span }) => {
      const meant = languageMeant(said);
      const message = meant ? said.replace(`the language '${meant}'`, `--language ${meant}`) : said;
      const text = span?.file ? span.excerpt : lines[line - 1];
      if (span) {
        const endColumn = span.endLine > span.line ? (text?.length ?? 0) + 1 : span.endColumn;
        const shown = text === undefined ? "" : excerpt(text, span.column, endColumn);
        return formatMessage(placeOf(file, line, span), severity, message) + shown;
      }
      if (text === undefined) {
        return formatMessage(
          badOptions ? "passlens" : line > 0 ? `${file}:${line}:${column || 1}` : file,
          severity,
          message,
        );
      }
      const place = `${file}:${line}:${column || text.search(/\S|$/) + 1}`;
      return formatMessage(place, severity, message) + excerpt(text, column);
    })
    .join("");
}

function formatTimings({ timings }: Report): string {
  const total = timings.reduce((sum, { milliseconds }) => sum + milliseconds, 0);
  const row = (name: string, milliseconds: number) =>
    [
      name,
      `${milliseconds.toFixed(2).padStart(9)} ms ${((100 * milliseconds) / total).toFixed(1).padStart(6)}%`,
    ] as const;
  return formatColumns([...timings.map(({ name, milliseconds }) => row(name, milliseconds)), row("total", total)]);
}

function formatAnalysis(file: string, { name, pass, function: symbol, facts }: Analysis): string {
  const lines = facts.map(({ line, span, subject, text }) => `${placeOf(file, line, span)}: ${subject}: ${text}\n`);
  return printable(`; *** ${name} after ${pass} on @${symbol} ***\n${lines.join("") || "; it finds nothing\n"}`);
}

export function formatReport(file: string, source: Uint8Array, report: Report): string {
  const { dumps, remarks, stats, timings } = report;
  return [
    ...dumps.map(
      (dump) => `; *** After ${dump.pass}${dump.function && ` on @${printable(dump.function)}`} ***\n${dump.text}`,
    ),
    ...report.analyses.map((analysis) => formatAnalysis(file, analysis)),
    printable([...(report.frames ?? []).map(formatFrame), ...(report.loops ?? []).map(formatLoop)].join("")),
    ...remarks.map(({ line, span, pass, message }) =>
      formatMessage(placeOf(file, line, span), "remark", `${message} [${pass}]`),
    ),
    stats.length > 0 ? `Statistics:\n${formatColumns(stats.map(({ name, value }) => [name, String(value)]))}` : "",
    timings.length > 0 ? `Time by pass:\n${formatTimings(report)}` : "",
    formatDiagnostics(file, source, report),
  ].join("");
}
