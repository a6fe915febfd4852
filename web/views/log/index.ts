/// <reference types="vite/client" />
export { createCompareView } from "./compare-view.js";
export { createDumpView } from "./dump-view.js";
export { default as style } from "./log.css?inline";
