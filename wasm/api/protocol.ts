// The messages between the worker and its client. The client sends one call at a time.
import type { Compiler, Step } from "./types.js";

export type Method = keyof Compiler;

export interface Call {
  method: Method;
  args: unknown[];
}

export type Reply =
  | { kind: "ready" }
  | { kind: "step"; step: Step }
  | { kind: "result"; value: unknown }
  | { kind: "failure"; message: string };

/** A worker's global scope in a browser, and the port to its parent in Node. */
export interface Port {
  postMessage(reply: Reply): void;
  addEventListener(type: "message", listener: (event: Event) => void): void;
}

/** The worker's side. */
export function answerCalls(loading: Promise<Compiler>, port: Port = globalThis): void {
  const reply = (message: Reply) => port.postMessage(message);
  // A failure to load is told in answer to the first call.
  loading.then(
    () => reply({ kind: "ready" }),
    () => {},
  );
  port.addEventListener("message", async (event) => {
    const { method, args } = (event as MessageEvent<Call>).data;
    try {
      const onStep = (step: Step) => reply({ kind: "step", step });
      const all = method === "trace" ? [args[0], args[1], onStep] : args;
      const value = Reflect.apply((await loading)[method], undefined, all);
      // The client has the steps already, and receiving them all at once would stall its thread.
      reply({ kind: "result", value: method === "trace" ? { ...value, steps: [] } : value });
    } catch (error) {
      reply({ kind: "failure", message: error instanceof Error ? error.message : String(error) });
    }
  });
}
