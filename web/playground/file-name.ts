// The one name by which the download writes a text, and the command reads it.

import type { Language } from "passlens";
import { languageOfFile } from "../../wasm/api/languages.js";
import type { State } from "../state/state.js";
import { safeFileName } from "../views/common/dom.js";

const endings: Record<Language, string> = { ir: "ll", c: "c", cuda: "cu" };

/** The command tells a file's language by its ending. */
export function fileNameIn(language: Language, fileName: string): string {
  const fits = /.\.(?:ll|ir|txt|c|h|cu|cuh)$/i.test(fileName) && languageOfFile(fileName) === language;
  return fits ? fileName : `${fileName.replace(/\.\w+$/, "")}.${endings[language]}`;
}

/** Six digits of FNV-1a. */
function fingerprint(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  }
  return (hash >>> 8).toString(16).padStart(6, "0");
}

export function fileNameForRules(rules: string): string {
  return `own-${fingerprint(rules)}.rules`;
}

/** An edited text is named after its content, so that neither the file it began as nor an earlier download has its name. */
export function fileNameFor({ fileName, source, language }: State, isEdited: boolean): string {
  // Browsers rename files with some other endings, and the command takes a name with none for a subcommand.
  if (!isEdited && fileNameIn(language, fileName) === fileName && safeFileName(fileName) === fileName) {
    return fileName;
  }
  const stem = safeFileName(fileName.replace(/(?:-edited-[\da-f]{6})?\.\w+$/, "")) || "input";
  return safeFileName(`${stem}${isEdited ? `-edited-${fingerprint(source)}` : ""}.${endings[language]}`);
}
