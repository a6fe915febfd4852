// Holds one log, and answers for it. It is no compiler's worker, since those are ended whenever a call goes stale.
import { LogReader } from "../../wasm/api/logs.js";
import { sourceText } from "../../wasm/api/source.js";
import { lookUpName } from "../../wasm/demangle/lookup.js";

export type Content = string | Blob;

/** The log and its records come with the first call, and again when they change. */
export interface LogCall {
  method: "outline" | "trace" | "snapshot" | "module";
  function: string;
  step: number;
  log?: Content;
  records?: Record<string, Content>;
}

export type LogReply = { value: unknown } | { failure: string };

let reader: LogReader;
let files: Record<string, string> = {};
let queue = Promise.resolve();

async function textOf(content: Content): Promise<string> {
  return sourceText(typeof content === "string" ? content : new Uint8Array(await content.arrayBuffer()));
}

async function answer({ method, function: name, step, log, records }: LogCall): Promise<unknown> {
  if (log !== undefined) {
    reader = new LogReader(await textOf(log), lookUpName);
  }
  if (records) {
    const texts = Object.entries(records).map(async ([path, content]) => [path, await textOf(content)]);
    files = Object.fromEntries(await Promise.all(texts));
  }
  const options = { function: name, files, mapLines: true };
  if (method === "outline" || method === "trace") {
    return reader[method](options);
  }
  const snapshot = reader.snapshot(options, step);
  // A module may have megabytes, and is seldom wanted.
  return method === "module" ? snapshot?.module : snapshot && { ...snapshot, module: undefined };
}

addEventListener("message", ({ data }: MessageEvent<LogCall>) => {
  queue = queue
    .then(() => answer(data))
    .then(
      (value) => postMessage({ value } satisfies LogReply),
      ({ message }) => postMessage({ failure: message } satisfies LogReply),
    );
});
