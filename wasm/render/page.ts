// A function's whole pipeline as one HTML file. It has no script and names no other file, and its own policy holds it
// to that, so it reads the same from a disk, in a mail and in ten years.
import type { Snapshot, Step, Trace } from "../schema/results.js";
import { highlightText } from "./c-tokens.js";
import { compareSnapshots, type DifferenceLine } from "./difference.js";
import { inSurroundings, markChanges, oneLine } from "./graphs.js";
import { escapeMarkup, highlight, type Language } from "./highlight.js";
import { codeStyle, paletteProperties, palettes } from "./palette.js";
import { languageOf, renderGraph } from "./svg.js";

/** Tools may rely on the `passlens-format` tag, and on the sections' ids and data attributes, within one version. */
const formatVersion = 1;
/** Past this many instructions a step has no graph, and its listing keeps only the changes and what is near them. */
const largeFunction = 1000;
const contextLines = 3;
/** Markup makes a line some five times as long, and a browser must still open the page. */
const mostLinesOfStep = 5000;
const longestHighlightedText = 4 << 20;
/** Half of the longest string that V8 makes. */
const largestPage = 256 << 20;
const tags = { kept: "span", added: "ins", removed: "del" };

const style = `:root{color-scheme:light dark;${paletteProperties(palettes.light)}}
@media(prefers-color-scheme:dark){:root{${paletteProperties(palettes.dark)}}}
body{display:grid;grid-template-columns:210px minmax(0,1fr);margin:0;background:var(--code-surface);color:var(--code-plain);font:14px/1.45 system-ui,sans-serif}
nav{position:sticky;top:0;box-sizing:border-box;height:100vh;overflow:auto;padding:12px;background:var(--code-heading);font-size:12px}
nav a{display:flex;justify-content:space-between;gap:8px;padding:2px 0;color:inherit;font-weight:600;text-decoration:none}
nav a:hover{text-decoration:underline}
nav .idle,.idle h2,small{color:var(--code-comment);font-weight:400}
main{padding:0 20px 40px;overflow-wrap:anywhere}
h1{font-size:20px}h2{margin:10px 0;font-size:16px}.idle h2{margin:3px 0;font-size:13px}small{font-size:12px}
section{border-top:1px solid var(--code-border)}
ul{margin:8px 0;padding-left:20px;font-size:13px}
.pair{display:flex;flex-wrap:wrap;gap:12px;align-items:start;margin-bottom:16px}
.pair>*{flex:1 1 380px;min-width:0;margin:0;overflow:auto;border:1px solid var(--code-border);border-radius:8px}
svg{display:block;width:100%;margin:auto}
pre{padding:8px 0;font:12px/18px ui-monospace,SFMono-Regular,Menlo,Consolas,'DejaVu Sans Mono',monospace}
pre>*{display:block;box-sizing:border-box;width:max-content;min-width:100%;padding-right:10px;text-decoration:none}
pre>::before{display:inline-block;width:20px;content:"";text-align:center}
#source pre{counter-reset:line}#source pre>::before{width:6ch;margin-right:2ch;color:var(--code-comment);counter-increment:line;content:counter(line);text-align:right}
ins{background:color-mix(in srgb,var(--code-added) 11%,transparent)}ins::before{content:"+"}
del{background:color-mix(in srgb,var(--code-removed) 11%,transparent)}del::before{content:"−"}
@media(max-width:700px){body{display:block}nav{position:static;height:auto;columns:140px}main{padding:0 10px}}
@media print{body{display:block}nav{display:none}}
${codeStyle}`;

export class PageLimitError extends Error {}

type Line = Pick<DifferenceLine, "change" | "text">;

function box(rows: readonly string[]): string {
  return `<pre class="code" tabindex="0">${rows.join("")}</pre>`;
}

function listing(lines: readonly Line[], language: Language): string {
  return box(lines.map(({ change, text }) => `<${tags[change]}>${highlight(text, language)}\n</${tags[change]}>`));
}

function plainListing(text: string, language: Language | "c"): string {
  if (text.length > longestHighlightedText) {
    return box([`<span>${escapeMarkup(text)}</span>`]);
  }
  return box(highlightText(text, language).map((line) => `<span>${line}\n</span>`));
}

function nearChanges(lines: readonly Line[]): Line[] {
  const result: Line[] = [];
  let skipped = 0;
  for (let index = 0; index <= lines.length; index++) {
    const near = lines.slice(Math.max(index - contextLines, 0), index + contextLines + 1);
    if (index < lines.length && near.every(({ change }) => change === "kept")) {
      skipped++;
      continue;
    }
    if (skipped > 0) {
      result.push({ change: "kept", text: `; ${skipped} unchanged` });
    }
    result.push(...lines.slice(index, index + 1));
    skipped = 0;
  }
  return result;
}

function firstLines(lines: readonly Line[]): readonly Line[] {
  const rest = lines.length - mostLinesOfStep;
  const note = `; ${rest} more lines are left out, since a step lists at most ${mostLinesOfStep}`;
  return rest > 0 ? [...lines.slice(0, mostLinesOfStep), { change: "kept", text: note }] : lines;
}

function messages(items: readonly { word: string; message: string; line: number }[]): string {
  const rows = items.map(
    ({ word, message, line }) =>
      `<li><b>${word}</b> ${escapeMarkup(message)}${line > 0 ? ` <small>line ${line}</small>` : ""}</li>`,
  );
  return rows.length > 0 ? `<ul>${rows.join("")}</ul>` : "";
}

const aboutLogs =
  "<p>These steps are LLVM's own dumps. Which blocks and instructions are the same from one to the next is inferred.</p>";

/** What a step of a log has in place of blocks. */
function textAlone(problem: string, { text }: Snapshot): string {
  const shown = text ? `<div class="pair">${plainListing(text, "ir")}</div>` : "";
  return `<p>This step has no graph: ${escapeMarkup(problem)}.</p>${shown}`;
}

function stepViews(step: Step, before: Snapshot | undefined, after: Snapshot): string {
  if (after.blocks.length === 0) {
    return "<p>The function has no code after this step.</p>";
  }
  const lines = compareSnapshots(before ?? after, after).map(({ change, text }) => ({ change, text: oneLine(text) }));
  if (step.instructions > largeFunction) {
    const code = listing(firstLines(before ? nearChanges(lines) : lines), languageOf(after));
    return `<p><small>A function of over ${largeFunction} instructions has no graph here.</small></p><div class="pair">${code}</div>`;
  }
  const blocks = before ? markChanges(before, after, step.derivations) : after.blocks;
  const { width, height, markup } = renderGraph({ ...after, blocks });
  const size = `viewBox="0 0 ${width} ${height}" style="max-width:${width}px;min-width:${Math.round(width * 0.8)}px"`;
  const graph = `<div tabindex="0"><svg class="cfg" role="img" aria-label="Graph" ${size}>${markup}</svg></div>`;
  return `<div class="pair">${graph}${listing(lines, languageOf(after))}</div>`;
}

/**
 * `snapshotAt` is asked in order for the steps that changed something. If it gives nothing, or the page grows past its
 * limit, this throws. A log is not repeated as the source.
 */
export async function renderPipelinePage(
  source: string,
  trace: Trace,
  snapshotAt: (step: number) => Snapshot | undefined | Promise<Snapshot | undefined>,
  language: "ir" | "c" | "cuda" = "ir",
): Promise<string> {
  const [links, sections] = [[] as string[], [] as string[]];
  let length = 0;
  const add = (id: string, name: string, figure: string, summary: string, body: string, isIdle = false) => {
    length += body.length;
    if (length > largestPage) {
      throw new PageLimitError(`the page of @${trace.function} would pass the limit of ${largestPage >> 20} MB`);
    }
    const [title, look] = [escapeMarkup(name), isIdle ? ' class="idle"' : ""];
    links.push(`<a href="#${id}"${look}>${title} <small>${figure}</small></a>`);
    sections.push(
      `<section id="${id}" data-name="${title}"${look}><h2>${title} <small>${summary}</small></h2>${body}</section>`,
    );
  };
  let before: Snapshot | undefined;
  for (const step of trace.steps) {
    const { index, name, instructions, blocks, dump } = step;
    const remarks = messages([
      ...(step.changed ? (dump?.notes ?? []) : []).map((message) => ({ word: "note", message, line: 0 })),
      ...step.remarks.map((remark) => ({ ...remark, word: remark.isAnalysis ? "analysis" : remark.kind })),
    ]);
    if (index > 0 && !step.changed) {
      add(`step-${index}`, name, "·", "no change", remarks, true);
      continue;
    }
    const snapshot = await snapshotAt(index);
    if (!snapshot) {
      throw new Error(`the function could not be had after step ${index}, ${name}`);
    }
    if (dump?.problem) {
      add(`step-${index}`, name, "?", `log line: ${dump.line}`, remarks + textAlone(dump.problem, snapshot));
      continue;
    }
    const after = inSurroundings(snapshot);
    const summary = `instructions: ${instructions}, blocks: ${blocks}${dump ? `, log line: ${dump.line}` : ""}`;
    add(`step-${index}`, name, `${instructions}`, summary, remarks + stepViews(step, before, after));
    before = after;
  }
  const target = escapeMarkup(trace.target);
  if (trace.output) {
    add("assembly", "assembly", "", target, `<div class="pair">${plainListing(trace.output, "assembly")}</div>`);
  }
  const isLog = trace.steps.some(({ dump }) => dump);
  if (!isLog) {
    const given = `<div class="pair">${plainListing(source, language === "ir" ? "ir" : "c")}</div>`;
    add("source", "source", "", `the ${language === "ir" ? "module" : "file"} as it was given`, given);
  }
  const title = `@${escapeMarkup(trace.function)} ${isLog ? "in LLVM" : `for ${target}`}`;
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="passlens-format" content="${formatVersion}">
<title>${title}</title>
<style>${style}</style></head>
<body><nav aria-label="Steps">${links.join("\n")}</nav>
<main><h1>${title} <small>by Passlens</small></h1>${isLog ? aboutLogs : ""}
${messages(trace.diagnostics.map((diagnostic) => ({ ...diagnostic, word: diagnostic.severity })))}
${sections.join("\n")}
</main></body></html>
`;
}
