// Finds an embed's text: in an attribute, in a file, or between its tags.

/** The decoder is fetched only by a page whose embeds read files. */
export async function textOf(response: Response): Promise<string> {
  const [{ sourceText }, bytes] = await Promise.all([import("../../wasm/api/source.js"), response.arrayBuffer()]);
  return sourceText(new Uint8Array(bytes));
}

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
    const isOnDisk = new URL(src, document.baseURI).protocol === "file:";
    throw new Error(
      `cannot load ${src}: ${isOnDisk ? "a page that is opened from a disk may read no file" : error.message}`,
    );
  });
  if (!response.ok) {
    throw new Error(`cannot load ${src}: status ${response.status}`);
  }
  return textOf(response);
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
  // HTML reads the constant `<i32 1, i32 2>`, or `<stdio.h>`, as a tag, and so drops it from the text.
  const tag = (host.querySelector("script, pre") ?? host).querySelector(":not(code, span)");
  if (tag) {
    throw new Error(
      `the page read '<${tag.localName}' in the code as a tag; write &lt; or put the code in <script type="text/plain">`,
    );
  }
  return inlineSource(host);
}
