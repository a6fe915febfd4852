// Graph layout, SVG, highlighting, and what the views compute from a trace. Nothing here needs a DOM.
export { highlightText, tokenizeC, tokenizeSource } from "./c-tokens.js";
export {
  compareInStages,
  compareSnapshots,
  type DifferenceLine,
  isSameInstruction,
  type PlacedInstruction,
} from "./difference.js";
export { renderDot } from "./dot.js";
export {
  dominatorTree,
  foldLoops,
  type GraphNode,
  immediateDominators,
  inSurroundings,
  markChanges,
  oneLine,
} from "./graphs.js";
export {
  escapeMarkup,
  highlight,
  type Language,
  type Token,
  type TokenKind,
  tokenize,
} from "./highlight.js";
export { renderBanks, renderSectors, renderSplit } from "./lanes.js";
export { type Box, type Edge, type Layout, layOutGraph, type Point } from "./layout.js";
export { type Allocation, findLiveRanges, type LiveBar, type LiveRanges } from "./live-ranges.js";
export { describeBound, describeSlot, frameNotes, loopNotes } from "./machine-words.js";
export { renderPipelinePage } from "./page.js";
export { codeStyle, type Palette, paletteProperties, palettes } from "./palette.js";
export { keyOf, type Place, readSpan, spellSpan } from "./places.js";
export { Provenance } from "./provenance.js";
export type { Staged } from "./stages.js";
export {
  type Drawing,
  drawGraph,
  drawInStages,
  type Graph,
  languageOf,
  renderGraph,
  renderSvg,
  rowBox,
} from "./svg.js";
export { Legalization, type LegalizerAction } from "./value-graph.js";
