// Graph layout, SVG and highlighting. Nothing here needs a DOM.
export { compareSnapshots, type DifferenceLine } from "./difference.js";
export { escapeMarkup, highlight, type Language, type Token, type TokenKind, tokenize } from "./highlight.js";
export { type Box, type Edge, type Layout, layOutGraph, type Point } from "./layout.js";
export { codeStyle, type Palette, paletteProperties, palettes } from "./palette.js";
export { renderGraph, renderSvg } from "./svg.js";
