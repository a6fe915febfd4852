// Files that are too large for the state, which goes into the editor, drafts and links. The tab holds such a file, and the
// state has a few lines that stand in for it.
import { isLog } from "../../wasm/log/recognize.js";
import { isInC, type Reading } from "../state/reading.js";

const longestStandIn = 2000;
const held = new Map<string, { id: string; file: Blob }>();

/** Gives the stand-in. A file of the same name that was held before is let go. */
export function hold(file: File): string {
  const id = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
  held.set(file.name, { id, file });
  const size = (file.size / 2 ** 20).toLocaleString("en", { maximumSignificantDigits: 3 });
  const lines = [
    `${file.name.replace(/\s+/g, " ").slice(0, 200)} has ${size} MB.`,
    "That is too much for this editor,",
    "a draft or a link, so only this tab",
    "holds it, until it is reloaded.",
    "The pane Dump has each step's text.",
    "",
    `(held file ${id})`,
  ];
  return lines.map((line) => `; ${line}\n`).join("");
}

function idOf(text: string): string | undefined {
  return text.length <= longestStandIn ? /^; \(held file (\w+)\)/m.exec(text)?.[1] : undefined;
}

export function isStandIn(text: string): boolean {
  return idOf(text) !== undefined;
}

/** The text itself, or the file that it stands in for. Nothing if that is no longer held. */
export function contentOf(text: string): string | Blob | undefined {
  const id = idOf(text);
  return id === undefined ? text : [...held.values()].find((known) => known.id === id)?.file;
}

export function readsLog(reading: Reading): boolean {
  return !isInC(reading) && (isStandIn(reading.source) || isLog(reading.source));
}
