// The plugin for remark, and so for Docusaurus and Astro. It gives a tree and not raw HTML, which MDX would refuse.
import { isExample, renderFence } from "./fence.js";
import type { PluginOptions } from "./types.js";

export type { PluginOptions };

/** The part of an mdast node that is used. */
export interface MarkdownNode {
  type: string;
  lang?: string | null;
  meta?: string | null;
  value?: string;
  position?: { start: { line: number } };
  children?: MarkdownNode[];
  data?: object;
}

export default function passlens(options: PluginOptions = {}) {
  return (tree: MarkdownNode, file: { path?: string }): void => {
    let count = 0;
    const replace = (node: MarkdownNode): MarkdownNode => {
      const { type, lang, meta, value, position } = node;
      const info = `${lang} ${meta}`;
      if (type !== "code" || !isExample(info)) {
        node.children &&= node.children.map(replace);
        return node;
      }
      const source = `${value}\n`.replace(/\r\n?/g, "\n");
      const fence = { info, source, page: file.path ?? "<markdown>", line: position?.start.line ?? 0 };
      const { tagName, properties, children } = renderFence(fence, options, count++ === 0);
      return { type: "passlens", position, data: { hName: tagName, hProperties: properties, hChildren: children } };
    };
    replace(tree);
  };
}
