// A graph as Graphviz's DOT, for any step. The compiler writes the optimized IR's itself.
import { joinedEdges } from "./graphs.js";
import type { Graph } from "./svg.js";

/** In a label a backslash and an ampersand start escapes, and `\l` ends a line that is flush left. */
function label(text: string): string {
  const escaped = text.replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;").replaceAll("\n", "\\l");
  return `label="${escaped.replace(/\p{Cc}/gu, " ")}"`;
}

export function renderDot(graph: Graph): string {
  const lines = graph.blocks.flatMap((node, index) => {
    const heading = node.name && `${node.name}:${node.badge ? ` (${node.badge})` : ""}\n`;
    const text = heading + node.instructions.map(({ text }) => `  ${text}\n`).join("");
    return [
      `  b${index} [${label(text)}${node.mark === "removed" ? ", style=dashed" : ""}];\n`,
      ...joinedEdges(node, index).map((edge) => `  b${index} -> b${edge.to} [${label(edge.label)}];\n`),
    ];
  });
  return `digraph {\n  ${label(`@${graph.function}`)};\n  node [shape=box, fontname="monospace"];\n${lines.join("")}}\n`;
}
