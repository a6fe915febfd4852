// The colours of code and graphs, shared by exported SVG, the page and its editor.
import type { TokenKind } from "./highlight.js";

export type Palette = Record<TokenKind | "surface" | "heading" | "border" | "edge" | "loop", string>;

export const palettes: Record<"light" | "dark", Palette> = {
  light: {
    plain: "#24292f",
    comment: "#667080",
    string: "#22703a",
    label: "#8a4b08",
    opcode: "#6639ba",
    directive: "#667080",
    keyword: "#57606a",
    type: "#0b7074",
    local: "#0b57b0",
    global: "#a32a6a",
    metadata: "#667080",
    number: "#a34a00",
    surface: "#ffffff",
    heading: "#f0f2f6",
    border: "#c8cfd9",
    edge: "#6b7686",
    loop: "#4463d8",
  },
  dark: {
    plain: "#d9dee7",
    comment: "#909aa9",
    string: "#8fd19e",
    label: "#e8c07d",
    opcode: "#c7a9ff",
    directive: "#909aa9",
    keyword: "#a5afbe",
    type: "#6fd0cb",
    local: "#8cbcff",
    global: "#f5a0c8",
    metadata: "#909aa9",
    number: "#f2b083",
    surface: "#171a21",
    heading: "#232833",
    border: "#3b4351",
    edge: "#8993a3",
    loop: "#8da2ff",
  },
};

/** A palette as CSS custom properties. */
export function paletteProperties(palette: Palette): string {
  return Object.entries(palette)
    .map(([name, colour]) => `--code-${name}:${colour};`)
    .join("");
}

const tokenKinds = "comment string label opcode directive keyword type local global metadata number".split(" ");

/** The rules that colour `highlight`'s markup and `renderGraph`'s, given a palette's properties. */
export const codeStyle = [
  ...tokenKinds.map((kind) => `.${kind}{color:var(--code-${kind});fill:var(--code-${kind})}`),
  ".cfg{font:12px ui-monospace,SFMono-Regular,Menlo,Consolas,'DejaVu Sans Mono',monospace;fill:var(--code-plain)}",
  ".cfg text{white-space:pre}",
  ".cfg .frame{fill:var(--code-surface);stroke:var(--code-border)}",
  ".cfg .heading{fill:var(--code-heading)}",
  ".cfg .name{font-weight:600}",
  ".cfg .row rect{fill:transparent}",
  ".cfg .loop{fill:var(--code-loop);fill-opacity:.05;stroke:var(--code-loop);stroke-opacity:.3}",
  ".cfg .edge{fill:var(--code-edge);stroke:var(--code-edge)}",
  ".cfg .edge.back{fill:var(--code-loop);stroke:var(--code-loop)}",
  ".cfg .edge .wire{fill:none;stroke-width:1.25}",
  ".cfg .edge text{stroke:none;font-size:10px}",
].join("\n");
