// How the playground differs while it shows a log of LLVM's passes.
import { computed, effect } from "@preact/signals-core";
import type { Step } from "passlens";
import { quoteForShell } from "../../wasm/schema/shell-words.js";
import { isStandIn, readsLog } from "../steps/held-files.js";
import type { LogSource } from "../steps/log-source.js";
import type { TracedFunction } from "../steps/traced-function.js";
import { element } from "../views/common/dom.js";
import { NothingToShow, type ViewRow } from "../views/common/view.js";
import type { Context } from "./context.js";
import { prepareDemangler } from "./demangle.js";
import type { Documents } from "./documents.js";
import { byId, warn, work } from "./page.js";
import { nameOutputPane, paneTitles } from "./panes.js";
import type { SourcePane } from "./source-pane.js";

let onContinue = (_: TracedFunction, _step: Step) => {};
const loadViews = () => import("../views/log/index.js");

const dump: ViewRow = {
  name: "dump",
  title: "Dump",
  async load() {
    const { createDumpView, style } = await loadViews();
    return { style, createView: () => createDumpView((traced, step) => onContinue(traced, step)) };
  },
};

const comparison: ViewRow = {
  name: "compare",
  title: "Compare",
  async load() {
    const { createCompareView, style } = await loadViews();
    return { style, createView: createCompareView };
  },
};

const absent: ViewRow = {
  name: "absent",
  title: "",
  load: () => ({
    createView: () => ({
      element: element("div"),
      show() {
        throw new NothingToShow("This view needs Passlens's own compile. Continue here, in Dump, starts one.");
      },
    }),
  }),
};

/** What stands in a view's place. log.css hides the tabs of those that have none. */
export function viewInLog(view: ViewRow): ViewRow {
  const standIns: Record<string, ViewRow> = {
    graph: view,
    changes: view,
    remarks: view,
    asm: dump,
    compare: comparison,
  };
  return standIns[view.name] ?? absent;
}

/** Mends what the dialog says of a text that is compiled. */
export function describeSharedLog(
  documents: Documents,
  traced: TracedFunction | undefined,
  saveText: HTMLElement,
): void {
  const isHeld = isStandIn(documents.state.source);
  saveText.hidden = isHeld;
  if (!readsLog(documents.state)) {
    return;
  }
  const fileName = isHeld ? documents.state.fileName : documents.fileName;
  const chosen = traced?.isLogged ? ["--function", traced.trace.function] : [];
  const words = ["passlens", fileName, ...chosen, "--emit", "html", "-o", "steps.html"];
  byId<HTMLTextAreaElement>("share-command").value = words.map(quoteForShell).join(" ");
  byId("command-remark").textContent = "For a log, it writes the page below.";
  saveText.textContent = "Download the log";
  if (isHeld) {
    byId<HTMLTextAreaElement>("share-link").value = "";
    byId("link-actions").querySelector("button")?.toggleAttribute("disabled", true);
    byId("link-remark").textContent = "This log is too large for a link. Send the file, or the page below.";
  }
}

export function setUpLogs(context: Context, logs: LogSource, documents: Documents, source: SourcePane): void {
  const { controller, state } = context;
  const isLog = computed(() => readsLog(state));
  effect(() => {
    document.body.classList.toggle("log", isLog.value);
    nameOutputPane(isLog.value ? dump.title : paneTitles.output);
    if (!isLog.value) {
      logs.closeLog();
    }
  });
  // The editor follows the step, but stays where it is while the text is edited.
  computed(() => `${controller.subject.value} ${controller.row.value?.key}`).subscribe(() => {
    const line = controller.row.value?.step?.dump?.line;
    if (line && !isStandIn(state.source)) {
      source.reveal(line);
    }
  });
  work.follow(async () => {
    const traced = controller.shown.value;
    await (traced?.isLogged && prepareDemangler({ source: traced.functions.map(({ name }) => `@${name}`).join() }));
  });
  onContinue = (traced, step) =>
    work.start(async (signal) => {
      const logState = { ...documents.state, step: controller.row.peek()?.key ?? "" };
      const module = await logs.moduleAt(traced.request, step.index, signal);
      const stem = state.fileName.replace(/\.\w+$/, "");
      await documents.openText({
        source: module,
        fileName: `${stem}-${step.index}.ll`,
        function: traced.trace.function,
      });
      const moment = step.name === "input" ? "as LLVM got it" : `as LLVM had it at ${step.name}`;
      warn("file", `This is the module ${moment}. The steps are now Passlens's own.`, {
        label: "Back to the log",
        run: () => work.start(() => documents.openText(logState)),
      });
    });
}
