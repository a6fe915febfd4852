// Finds a log of LLVM's passes, and its optimization records, among files that are opened together.

import { languageOfFile } from "../../wasm/api/languages.js";
import { sourceText } from "../../wasm/api/source.js";
import { areRecords, findBanners, isLog, largestLog } from "../../wasm/log/recognize.js";
import type { State } from "../state/state.js";
import { hold } from "../steps/held-files.js";

/** Larger files are held by the tab. Records are saved with each change of a setting, so theirs is the lower limit. */
const largestText = { log: 4 << 20, records: 256 << 10 };
/** A log's first dump may be a module as large as any that is compiled. */
const longestFirstDump = 64 << 20;

export interface LogFiles {
  log?: Pick<State, "source" | "fileName">;
  /** By their names. */
  records: Record<string, string>;
  problem?: string;
}

async function startOf(file: File, size: number): Promise<string> {
  return sourceText(new Uint8Array(await file.slice(0, size).arrayBuffer()));
}

async function startsLog(file: File, start: string): Promise<boolean> {
  const hasBanner = !findBanners(start).next().done;
  return hasBanner && (isLog(start) || isLog(await startOf(file, longestFirstDump)));
}

/** Nothing if there is neither. */
export async function findLogFiles(files: readonly File[]): Promise<LogFiles | undefined> {
  const found: LogFiles = { records: {} };
  const leftOut: string[] = [];
  for (const file of files) {
    const start = languageOfFile(file.name) === "ir" ? await startOf(file, largestText.log) : "";
    const kind = areRecords(start) ? "records" : !found.log && (await startsLog(file, start)) ? "log" : undefined;
    if (!kind) {
      leftOut.push(file.name);
    } else if (file.size > largestLog) {
      const cure = "-print-changed and -filter-print-funcs make a shorter log";
      return {
        records: {},
        problem: `${file.name} was not opened: it is larger than ${largestLog >> 20} MB. ${cure}.`,
      };
    } else {
      const text = file.size > largestText[kind] ? hold(file) : start;
      Object.assign(found, kind === "log" && { log: { source: text, fileName: file.name } });
      Object.assign(found.records, kind === "records" && { [file.name]: text });
    }
  }
  const problem =
    leftOut.length > 0 ? `${leftOut[0]} was left out: a log takes only its records beside it.` : undefined;
  return leftOut.length < files.length ? { ...found, problem } : undefined;
}

/** The log and the records that `passlens serve` has announced. */
export async function fetchLogFiles(attachments: readonly { name: string; url: string }[]): Promise<Partial<State>> {
  const files = attachments.map(async ({ name, url }) => new File([await (await fetch(url)).blob()], name));
  const { log, records } = (await findLogFiles(await Promise.all(files))) ?? {};
  return { ...log, language: "ir", files: records ?? {} };
}
