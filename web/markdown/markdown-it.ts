// The plugin for markdown-it, and so for VitePress and Eleventy.
import { existsSync, readFileSync } from "node:fs";
import { isExample, renderFence } from "./fence.js";
import { toHtml } from "./tree.js";
import type { PluginOptions } from "./types.js";

export type { PluginOptions };

interface Token {
  type: string;
  info: string;
  content: string;
  map: [number, number] | null;
}

interface State {
  src: string;
  tokens: Token[];
  /** VitePress gives `realPath` and `path`, and Eleventy gives `page`. */
  env?: { realPath?: string; path?: string; page?: { inputPath?: string } };
}

/** The part of markdown-it that is used, so that the package needs no particular version of it. */
export interface MarkdownIt {
  core: { ruler: { after(earlier: string, name: string, rule: (state: unknown) => void): void } };
}

/** Site generators take the front matter away first, so the file has more lines than markdown-it is given. */
function linesTakenAway(page: string, given: string): number {
  const file = existsSync(page) ? readFileSync(page, "utf8").replace(/\r\n?/g, "\n") : "";
  const start = file.lastIndexOf(given);
  const before = start >= 0 ? file.slice(0, start) : (/^---\n.*?\n---\n/s.exec(file)?.[0] ?? "");
  return given.startsWith(before) && start < 0 ? 0 : before.split("\n").length - 1;
}

export default function passlens(markdown: MarkdownIt, options: PluginOptions = {}): void {
  // Straight after parsing, no other plugin has yet taken its own syntax out of the fence's first line.
  markdown.core.ruler.after("block", "passlens", (state) => {
    const { src, tokens, env } = state as State;
    const examples = tokens.filter(({ type, info }) => type === "fence" && isExample(info));
    const page = env?.realPath ?? env?.path ?? env?.page?.inputPath ?? "<markdown>";
    const firstLine = examples.length > 0 ? 1 + linesTakenAway(page, src) : 1;
    for (const [index, token] of examples.entries()) {
      const fence = { info: token.info, source: token.content, page, line: firstLine + (token.map?.[0] ?? 0) };
      const tree = renderFence(fence, options, index === 0);
      // VitePress compiles the result as a Vue template, but for what is marked so.
      tree.properties["v-pre"] = "";
      Object.assign(token, { type: "html_block", info: "", content: `${toHtml(tree)}\n` });
    }
  });
}
