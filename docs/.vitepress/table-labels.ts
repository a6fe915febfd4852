// On a phone a table's rows become paragraphs, in which each cell must say which column it is from.
import type { MarkdownRenderer } from "vitepress";

export function labelCells(markdown: MarkdownRenderer): void {
  markdown.core.ruler.push("table-labels", ({ tokens }) => {
    let headings: string[] = [];
    let column = 0;
    for (const [index, token] of tokens.entries()) {
      if (token.type === "table_open") {
        headings = [];
      } else if (token.type === "tr_open") {
        column = 0;
      } else if (token.type === "th_open") {
        headings.push((tokens[index + 1].children ?? []).map(({ content }) => content).join(""));
      } else if (token.type === "td_open") {
        token.attrSet("data-label", headings[column++] ?? "");
      }
    }
  });
}
