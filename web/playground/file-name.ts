// The one name by which the download writes a text, and the command reads it.

import type { State } from "../state/state.js";
import { safeFileName } from "../views/common/dom.js";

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
export function fileNameFor({ fileName, source }: State, isEdited: boolean): string {
  // Browsers rename files with some other endings, and the command takes a name with none for a subcommand.
  if (!isEdited && /.\.(?:ll|ir|txt)$/i.test(fileName) && safeFileName(fileName) === fileName) {
    return fileName;
  }
  const stem = safeFileName(fileName.replace(/(?:-edited-[\da-f]{6})?\.\w+$/, "")) || "input";
  return safeFileName(`${stem}${isEdited ? `-edited-${fingerprint(source)}` : ""}.ll`);
}
