// A state as a URL's fragment: a version, then the state's JSON, deflated and in base64url. A version's links must
// open for ever, so a change that would misread them needs a new one. The embed needs only this half, and no schema.
import type { RunInput, State } from "./state.js";

export const version = 1;
/** A few kilobytes of link can inflate to gigabytes, so reading stops here. */
export const mostBytes = 16 << 20;

/** Fields that are left out open with their defaults. */
export async function encodeState(state: Partial<Omit<State, "run">> & { run?: Partial<RunInput> }): Promise<string> {
  const json = new Blob([JSON.stringify(state)]);
  if (json.size > mostBytes) {
    throw new Error(`a link holds at most ${mostBytes >> 20} MB`);
  }
  const bytes = new Uint8Array(
    await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer(),
  );
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#v${version}=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}
