// Starts the playground. The compiler and the editor load side by side, and neither waits for the other.
import { batch } from "@preact/signals-core";
import { keepForOffline } from "../offline/register.js";
import type { State } from "../state/state.js";
import { CompilerSource, loadCatalog } from "../steps/compiler-source.js";
import { LogSource } from "../steps/log-source.js";
import { sourceNameOf } from "./beside-pane.js";
import { demangler } from "./demangle.js";
import { Documents } from "./documents.js";
import { startClient } from "./files.js";
import { followServedFile } from "./followed-file.js";
import { setUpGrid } from "./grid.js";
import { setUpHelp } from "./help.js";
import { setUpLogs } from "./log-views.js";
import { byId, warn, work } from "./page.js";
import { filling, putAway, setUpPanes, showPane } from "./panes.js";
import { isPresenting, present } from "./presentation.js";
import { setUpSharing } from "./sharing.js";
import { SourcePane } from "./source-pane.js";
import { setUpTheme } from "./theme.js";
import { Workbench } from "./workbench.js";

const client = startClient();
const source = new SourcePane((language) => work.start(() => documents.switchLanguage(language)));
let workbench: Workbench | undefined;
const change = (patch: Partial<State>) => (workbench ?? documents).change(patch);

const documents: Documents = new Documents({
  onOpen(state) {
    source.setLanguage(state.language);
    source.open(state.source);
    batch(() => {
      filling.value = undefined;
      putAway.value = state.hiddenPanes ?? [];
      workbench?.open(state);
    });
  },
  onChange: change,
  onBlank() {
    showPane("source");
    source.editor?.reveal(1, true);
  },
  wantedSource: () => sourceNameOf(workbench?.controller.shown.value),
  async describeBinary(bytes) {
    const message = (await client.call("binary", "compile", bytes))?.diagnostics[0]?.message;
    return message?.includes("not IR") ? message : undefined;
  },
});

/** Each press undoes one thing. */
function onEscape(event: KeyboardEvent): void {
  if (event.key !== "Escape" || document.querySelector("dialog[open], :popover-open")) {
    return;
  }
  const { selection, links } = workbench?.linking ?? {};
  const isTaken = event.defaultPrevented || selection?.value;
  links?.select(undefined);
  if (!isTaken && filling.value) {
    filling.value = undefined;
  } else if (!isTaken && isPresenting.value) {
    present(false);
  }
}

async function openDocument(): Promise<void> {
  await documents.followAddress();
  work.start(() =>
    source.load({
      onEdit: (text) => change({ source: text }),
      onPoint: (line, column) => workbench?.linking.onPoint(line, column),
      onSelect: (line) => workbench?.linking.onSelect(line),
      onCaret: (line) => workbench?.functions.onCaret(line),
      originOf: (line) => workbench?.linking.originOf(line),
      demangle: (name) => demangler.value(name),
    }),
  );
}

/** Without the compiler, the text can still be edited and is still saved. */
async function start(opening: Promise<void>): Promise<void> {
  warn("compiler");
  byId("loading").textContent = "Loading the compiler…";
  const [catalog] = await Promise.all([loadCatalog(client).catch((error: Error) => error), opening]);
  if (catalog instanceof Error) {
    byId("loading").textContent = "The compiler did not load.";
    const tryAgain = { label: "Try again", run: () => work.start(() => start(opening)) };
    warn("compiler", `The compiler did not load: ${catalog.message}.`, tryAgain);
    return;
  }
  byId("loading").remove();
  const steps = new LogSource(new CompilerSource(client, catalog));
  workbench = new Workbench(steps, documents, source);
  setUpLogs(workbench, steps, documents, source);
  setUpSharing(documents, workbench);
  await followServedFile(documents);
  keepForOffline("./");
}

byId("unstarted").remove();
setUpTheme(byId("theme"), () => source.applyTheme());
setUpPanes((hiddenPanes) => change({ hiddenPanes }));
setUpGrid();
setUpHelp();
addEventListener("keydown", onEscape);
work.start(() => start(openDocument()));
