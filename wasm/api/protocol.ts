// The messages between the worker and its client. The client sends one call at a time.
import { needsFrontEnd } from "./languages.js";
import type { CompileOptions, CompileResult, Compiler, PrintedText, Snapshot, Step } from "./types.js";

export type Method = keyof Compiler;

/** A text, as what stands between the first `head` and the last `tail` characters of an earlier one. */
export interface TextEdit {
  head: number;
  middle: string;
  tail: number;
}

/** Comparing slices is many times faster than comparing their characters one by one. */
function sharedLength(most: number, isShared: (from: number, to: number) => boolean): number {
  let length = 0;
  for (let stride = 2 ** 16; stride >= 1; stride /= 2) {
    while (length + stride <= most && isShared(length, length + stride)) {
      length += stride;
    }
  }
  return length;
}

export function findEdit(before: string, after: string): TextEdit {
  if (before === after) {
    return { head: before.length, middle: "", tail: 0 };
  }
  const shorter = Math.min(before.length, after.length);
  const fromEnd = (text: string, from: number, to: number) => text.slice(text.length - to, text.length - from);
  const head = sharedLength(shorter, (from, to) => before.slice(from, to) === after.slice(from, to));
  const tail = sharedLength(shorter - head, (from, to) => fromEnd(before, from, to) === fromEnd(after, from, to));
  return { head, middle: after.slice(head, after.length - tail), tail };
}

function applyEdit(before: string, { head, middle, tail }: TextEdit): string {
  return before.slice(0, head) + middle + before.slice(before.length - tail);
}

export interface Call {
  method: Method;
  args: unknown[];
  /** Stands for a long text as the first argument. It is an edit of the last such text, or of an empty one. */
  edit?: TextEdit;
  /** Stands for a run's `onPrint`. */
  hearsPrinting?: boolean;
}

export type Reply =
  | { kind: "downloading" }
  | { kind: "ready" }
  | { kind: "step"; step: Step }
  | { kind: "print"; bytes: Uint8Array; stream: PrintedText["stream"] }
  | { kind: "part"; items: unknown[] }
  | { kind: "result"; value: unknown }
  | { kind: "failure"; message: string };

/** A worker's global scope in a browser, and the port to its parent in Node. */
export interface Port {
  postMessage(reply: Reply): void;
  addEventListener(type: "message", listener: (event: Event) => void): void;
}

/** A message with more instructions or derivations than this takes its receiver too long. */
const largestPart = 8000;

type LongList = (Snapshot["blocks"][number] | Pick<Step, "derivations">)[];

/** The list in a method's result that may be sent ahead in parts, which the client then puts back at its start. */
export function longListOf(method: Method, value: unknown): LongList | undefined {
  if (method === "snapshot") {
    return (value as Snapshot | undefined)?.blocks;
  }
  return method === "compile" ? (value as CompileResult).lineage?.steps : undefined;
}

/** Takes all but the last part out of the list. */
function takeParts(list: LongList): LongList[] {
  const parts: LongList[] = [];
  let [start, size] = [0, 0];
  for (const [index, item] of list.entries()) {
    size += "derivations" in item ? item.derivations.length : item.instructions.length + 1;
    if (size > largestPart) {
      parts.push(list.slice(start, index + 1));
      [start, size] = [index + 1, 0];
    }
  }
  list.splice(0, start);
  return parts;
}

/** The worker's side. */
export function answerCalls(loading: Promise<Compiler>, port: Port = globalThis): void {
  const reply = (message: Reply) => port.postMessage(message);
  // A failure to load is told in answer to the first call.
  loading.then(
    () => reply({ kind: "ready" }),
    () => {},
  );
  let longText = "";
  let hasFrontEnd = false;
  port.addEventListener("message", async (event) => {
    const { method, args, edit, hearsPrinting } = (event as MessageEvent<Call>).data;
    if (hearsPrinting) {
      const onPrint = (bytes: Uint8Array, stream: PrintedText["stream"]) => reply({ kind: "print", bytes, stream });
      args[1] = { ...(args[1] as object), onPrint };
    }
    if (edit) {
      args[0] = longText = applyEdit(longText, edit);
    }
    try {
      const onStep = (step: Step) => reply({ kind: "step", step });
      const all = method === "trace" ? [args[0], args[1], onStep] : args;
      const compiler = await loading;
      if (!hasFrontEnd && needsFrontEnd(args[1] as CompileOptions)) {
        reply({ kind: "downloading" });
        await compiler.loadFrontEnd();
        hasFrontEnd = true;
        reply({ kind: "ready" });
      }
      const value = await Reflect.apply(compiler[method], undefined, all);
      for (const items of takeParts(longListOf(method, value) ?? [])) {
        reply({ kind: "part", items });
      }
      // The client has the steps already, and receiving them all at once would stall its thread.
      reply({ kind: "result", value: method === "trace" ? { ...value, steps: [] } : value });
    } catch (error) {
      reply({ kind: "failure", message: error instanceof Error ? error.message : String(error) });
    }
  });
}
