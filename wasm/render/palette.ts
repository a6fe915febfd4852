// The colours of code and graphs, shared by exported SVG, the page and its editor.
import type { TokenKind } from "./highlight.js";

type Furniture = "surface" | "heading" | "border" | "edge" | "loop" | "added" | "removed" | "heat";
export type Palette = Record<TokenKind | Furniture, string>;

export const palettes: Record<"light" | "dark", Palette> = {
  light: {
    plain: "#24292f",
    comment: "#5a6473",
    string: "#22703a",
    label: "#8a4b08",
    opcode: "#6639ba",
    directive: "#5a6473",
    keyword: "#57606a",
    type: "#0b7074",
    local: "#0b57b0",
    global: "#a32a6a",
    metadata: "#5a6473",
    number: "#a34a00",
    surface: "#ffffff",
    heading: "#f0f2f6",
    border: "#c8cfd9",
    edge: "#6b7686",
    loop: "#3655c9",
    added: "#17692f",
    removed: "#b3261e",
    heat: "#ff7a1a",
  },
  dark: {
    plain: "#d9dee7",
    comment: "#9aa4b3",
    string: "#8fd19e",
    label: "#e8c07d",
    opcode: "#c7a9ff",
    directive: "#9aa4b3",
    keyword: "#a5afbe",
    type: "#6fd0cb",
    local: "#8cbcff",
    global: "#f5a0c8",
    metadata: "#9aa4b3",
    number: "#f2b083",
    surface: "#171a21",
    heading: "#232833",
    border: "#3b4351",
    edge: "#8993a3",
    loop: "#8da2ff",
    added: "#6fd08c",
    removed: "#ff9088",
    heat: "#e8640a",
  },
};

/** A palette as CSS custom properties. */
export function paletteProperties(palette: Palette): string {
  return Object.entries(palette)
    .map(([name, colour]) => `--code-${name}:${colour};`)
    .join("");
}

const tokenKinds = "comment string label opcode directive keyword type local global metadata number".split(" ");

/** The rules that colour `highlight`'s markup inside the class `code`, and graphs, given a palette's properties. */
export const codeStyle = [
  ...tokenKinds.map((kind) => `.code .${kind},.cfg .${kind}{color:var(--code-${kind});fill:var(--code-${kind})}`),
  ".cfg{font:12px ui-monospace,SFMono-Regular,Menlo,Consolas,'DejaVu Sans Mono',monospace;fill:var(--code-plain)}",
  ".cfg text{white-space:pre}",
  ".cfg .frame{fill:var(--code-surface);stroke:var(--code-border)}",
  ".cfg .heading{fill:var(--code-heading)}",
  ".cfg .name{font-weight:600}",
  ".cfg .badge{font-size:10px;text-anchor:end}",
  ".cfg .heat{fill:var(--code-heat)}",
  ".cfg .row rect{fill:var(--code-added);fill-opacity:0}",
  ".cfg .row.changed rect{fill-opacity:.09}",
  ".cfg .plus{stroke:var(--code-added)}",
  ".cfg .said{fill:var(--code-added);stroke:var(--code-surface);stroke-width:1.5}",
  ".cfg .said.declined{fill:var(--code-label)}",
  ".cfg .new .frame,.cfg .cloned .frame{stroke:var(--code-added);stroke-width:1.5}",
  ".cfg .removed .frame,.cfg .illegal .frame{stroke:var(--code-removed);stroke-dasharray:4 3}",
  ".cfg .removed .name{text-decoration:line-through;font-weight:400}",
  ".cfg .folded .frame,.cfg .next .frame{stroke:var(--code-loop);stroke-width:2.5}",
  ".cfg .outside .frame{fill:var(--code-heading);stroke:none}",
  ".cfg .loop{fill:var(--code-loop);fill-opacity:.05;stroke:var(--code-loop);stroke-opacity:.3}",
  ".cfg .edge{fill:var(--code-edge);stroke:var(--code-edge)}",
  ".cfg .edge.back{fill:var(--code-loop);stroke:var(--code-loop)}",
  ".cfg .edge .wire{fill:none;stroke-width:1.25}",
  ".cfg .edge text{stroke:none;font-size:10px}",
].join("\n");
