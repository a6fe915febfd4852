// The one renderer behind both plugins. It compiles a fenced block, and gives an embed with its static picture inside.
import { readFileSync } from "node:fs";
import { createCompiler } from "../../wasm/api/compiler.js";
import { frontEndOnDisk } from "../../wasm/api/disk.node.js";
import { chooseFunction } from "../../wasm/api/function-choice.js";
import type { Compiler } from "../../wasm/api/types.js";
import { lookUpName } from "../../wasm/demangle/lookup.js";
import { checkNames, formatVersion, optionNames, planFor, readOptions } from "../embed/options.js";
import { launchOptions } from "../state/launch.js";
import { chooseRow, pipelineRows, stepAt, withFrontEnd } from "../state/pipeline-rows.js";
import { isInC, readingOptions } from "../state/reading.js";
import { type Catalog, forOtherTargets, optionsFor } from "../state/settings.js";
import { argumentsFor } from "../steps/runner.js";
import { picture } from "./picture.js";
import { type Element, node } from "./tree.js";
import type { PluginOptions } from "./types.js";

export interface Fence {
  /** What follows the opening backticks. */
  info: string;
  source: string;
  page: string;
  /** The line of the opening backticks. */
  line: number;
}

/** It names its place in the way of compilers, and in the fields that bundlers read. */
class FenceError extends Error {
  constructor(
    readonly file: string,
    readonly line: number,
    message: string,
  ) {
    super(`${file}:${line}: ${message}`);
  }
}

const marker = /^\s*(\S+)\s+passlens(?=\s|$)/;
const languages = ["llvm", "c", "cuda"];
/** The bundle of this file stands in a folder beside the API's. */
const [wasmPath, frontEndPath] = ["../api/passlens.wasm", "../api/passlens-c.wasm"];
let loaded: { compiler: Compiler; catalog: Catalog } | undefined;

/** markdown-it cannot wait, so the compiler is loaded without a promise. */
function loadCompiler() {
  if (!loaded) {
    // The live embed could not read this machine's headers, so its picture does not either.
    const frontEnd = frontEndOnDisk(new URL(frontEndPath, import.meta.url), () => undefined);
    const compiler = createCompiler(readFileSync(new URL(wasmPath, import.meta.url)), lookUpName, frontEnd);
    const { passes, targets, presets, rules } = compiler;
    loaded = { compiler, catalog: { passes: passes(), targets: targets(), presets: presets(), rules: rules() } };
  }
  return loaded;
}

export function isExample(info: string): boolean {
  return marker.test(info);
}

function attributesOf(info: string): Record<string, string> {
  const [, language] = marker.exec(info) ?? [];
  if (!languages.includes(language)) {
    throw new Error(`an example cannot be in '${language}'; choose from ${languages.join(", ")}`);
  }
  const attributes: Record<string, string> = language === "llvm" ? {} : { language };
  const pairs = info.replace(marker, "").matchAll(/([-\w]+)=(?:"([^"]*)"|'([^']*)'|([^\s"']+))(?=\s|$)|\S+/g);
  for (const [whole, name, ...values] of pairs) {
    if (!optionNames.includes(name)) {
      throw new Error(
        `cannot read the option '${whole}'; write name="value", with a name from ${optionNames.join(", ")}`,
      );
    }
    if (name in attributes) {
      throw new Error(`'${name}' is given twice`);
    }
    attributes[name] = values.find((value) => value !== undefined) ?? "";
  }
  return attributes;
}

function render({ info, source, page, line }: Fence, { playground }: PluginOptions): Element {
  const attributes = attributesOf(info);
  const options = readOptions((name) => attributes[name]);
  const { compiler, catalog } = loadCompiler();
  const plan = planFor(options, catalog);
  const reading = readingOptions({ ...plan, source });
  const outline = compiler.outline(source, { ...plan.settings.options, ...reading, target: plan.target });
  const target = plan.target || outline.target;
  const name = plan.function || chooseFunction(outline.functions);
  const optionsOn = (wanted: string) => {
    const settings = wanted === target ? plan.settings : forOtherTargets(plan.settings);
    return { ...optionsFor(settings, catalog, wanted, plan.rules), ...reading, function: name, mapLines: true };
  };
  const compileOptions = optionsOn(target);
  const trace = compiler.trace(source, compileOptions);
  const error = trace.diagnostics.find(({ severity }) => severity === "error");
  if (error || trace.steps.length === 0) {
    throw new FenceError(page, line + (error?.line ?? 0), error?.message ?? "the code defines no function");
  }
  const planned = pipelineRows(plan.settings, catalog, target, trace.steps);
  const rows = isInC(plan) ? withFrontEnd(planned) : planned;
  checkNames(options, rows, catalog);
  const row = chooseRow(rows, plan.step);
  const step = stepAt(rows, row) ?? trace.steps[0];
  const hasChanges = step === row.step && step.changed && step.index > 0;
  const before = hasChanges ? compiler.snapshot(source, compileOptions, step.index - 1) : undefined;
  const after = compiler.snapshot(source, compileOptions, step.index);
  if (!after) {
    throw new Error(`the compiler has no picture of the step '${row.key}'`);
  }
  const snapshotAt = (index: number) => compiler.snapshot(source, compileOptions, index);
  const isKernel = outline.functions.some((defined) => defined.name === trace.function && defined.isKernel);
  const runs = options.views.some((view) => view.runs);
  const values = runs ? argumentsFor(snapshotAt(0)?.arguments ?? [], options.launch.arguments, isKernel) : [];
  const kernel = { ...plan, source, function: name };
  const launch =
    options.show.includes("launch") || (runs && isKernel)
      ? compiler.launch(source, launchOptions(kernel, catalog, { ...options.launch, arguments: values }))
      : undefined;
  const run =
    runs && !launch
      ? compiler.run(source, { ...compileOptions, optLevel: 0, passes: "", arguments: values })
      : undefined;
  const others = plan.targets.filter((other) => other !== target);
  const outputs = [trace, ...others.map((other) => compiler.compile(source, optionsOn(other)))];
  // A kernel that ran may be there to show its fault.
  if (launch && !launch.function) {
    throw new Error(launch.diagnostics.at(-1)?.message);
  }
  return node(
    "passlens-view",
    { version: formatVersion, ...attributes, ...(playground === undefined ? {} : { playground }), source },
    picture({ source, trace, rows, row, step, before, after, snapshotAt, outputs, launch, run }, options),
  );
}

/** `isFirst` says whether it is the page's first example. Whatever is wrong throws, with the page and the line. */
export function renderFence(fence: Fence, options: PluginOptions, isFirst: boolean): Element {
  try {
    const script = isFirst && options.script ? [node("script", { type: "module", src: options.script })] : [];
    return node("div", { class: "passlens", style: "margin:16px 0" }, render(fence, options), script);
  } catch (error) {
    throw error instanceof FenceError ? error : new FenceError(fence.page, fence.line, (error as Error).message);
  }
}
