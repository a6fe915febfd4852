// Finds an embed's IR: in an attribute, in a file, or between its tags.
import { sourceText } from "../../wasm/api/source.js";

/** Takes away the blank lines around a text, and the indentation that all its lines share. */
function dedent(text: string): string {
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const indents = lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  const shared = indents.reduce((least, indent) => Math.min(least, indent), indents[0] ?? 0);
  return lines.map((line) => `${line.slice(shared)}\n`).join("");
}

export function inlineSource(host: HTMLElement): string {
  return host.getAttribute("source") ?? dedent((host.querySelector("script, pre") ?? host).textContent ?? "");
}

async function fetchSource(src: string): Promise<string> {
  const response = await fetch(src).catch((error) => {
    throw new Error(`cannot load ${src}: ${error.message}`);
  });
  if (!response.ok) {
    throw new Error(`cannot load ${src}: status ${response.status}`);
  }
  return sourceText(new Uint8Array(await response.arrayBuffer()));
}

export async function readSource(host: HTMLElement): Promise<string> {
  const src = host.getAttribute("src");
  if (host.hasAttribute("source")) {
    return inlineSource(host);
  }
  if (src) {
    return fetchSource(src);
  }
  if (document.readyState === "loading") {
    await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
  }
  // HTML reads the constant `<i32 1, i32 2>` as a tag, and so drops it from the text.
  const tag = (host.querySelector("script, pre") ?? host).querySelector(":not(code, span)");
  if (tag) {
    throw new Error(
      `the page read '<${tag.localName}' in the IR as a tag; write &lt; or put the IR in <script type="text/plain">`,
    );
  }
  return inlineSource(host);
}
