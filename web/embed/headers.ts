// Fetches the headers that an embed's C includes. The front end cannot wait for one, so they are found beforehand.
import { textOf } from "./content.js";

const mostRequests = 200;

/** Nothing if there is none. Some servers answer any unknown address with a page. */
async function fetchHeader(url: URL): Promise<string | undefined> {
  const response = await fetch(url).catch(() => undefined);
  const isHeader = response?.ok && !response.headers.get("content-type")?.startsWith("text/html");
  return response && isHeader ? textOf(response) : undefined;
}

/** By their paths from `base`, which is the address of the source. Passlens's own headers need no fetching. */
export async function fetchHeaders(source: string, folders: readonly string[], base: URL) {
  const found: Record<string, string> = {};
  const tried = new Set<string>();
  const pending = [{ folder: ".", text: source }];
  for (const { folder, text } of pending) {
    for (const [, quote, name] of text.matchAll(/^[ \t]*#[ \t]*include[ \t]*(["<])([^">\n]+)/gm)) {
      for (const path of [...(quote === '"' ? [folder] : []), ...folders].map((start) => `${start}/${name}`)) {
        const url = new URL(path, base);
        const header = tried.has(url.href) || tried.size >= mostRequests ? undefined : await fetchHeader(url);
        tried.add(url.href);
        if (header !== undefined) {
          found[path.replace(/^\.\//, "")] = header;
          pending.push({ folder: path.replace(/\/[^/]*$/, ""), text: header });
          break;
        }
      }
    }
  }
  return found;
}
