// Starts the playground. The compiler and the editor load side by side, and neither waits for the other.
import { CompilerClient } from "passlens/worker-client";
import { keepForOffline } from "../offline/register.js";
import { CompilerSource, loadCatalog } from "../steps/compiler-source.js";
import { demangler } from "./demangle.js";
import { Documents } from "./documents.js";
import { followServedFile } from "./followed-file.js";
import { byId, work } from "./page.js";
import { setUpPanes } from "./panes.js";
import { setUpDialogs } from "./sharing.js";
import { SourcePane } from "./source-pane.js";
import { setUpTheme } from "./theme.js";
import { Workbench } from "./workbench.js";

const client = new CompilerClient();
const source = new SourcePane();
let workbench: Workbench | undefined;

const documents = new Documents({
  onOpen(state) {
    source.open(state.source);
    workbench?.open(state);
  },
  async describeBinary(bytes) {
    const message = (await client.call("binary", "compile", bytes))?.diagnostics[0]?.message;
    return message?.includes("not IR") ? message : undefined;
  },
});

setUpTheme(byId("theme"), () => source.applyTheme());

work.start(async () => {
  const [catalog] = await Promise.all([
    loadCatalog(client),
    documents.followAddress().then(() => {
      work.start(() =>
        source.load({
          onEdit: (text) => (workbench ?? documents).change({ source: text }),
          onPoint: (line) => workbench?.linking.onPoint(line),
          onSelect: (line) => workbench?.linking.onSelect(line),
          originOf: (line) => workbench?.linking.originOf(line),
          demangle: (name) => demangler.value(name),
        }),
      );
    }),
  ]);
  const started = new Workbench(new CompilerSource(client, catalog), documents, source);
  workbench = started;
  byId("loading").remove();
  setUpPanes(started.history.element);
  setUpDialogs(documents, started);
  addEventListener("keydown", ({ key }) => key === "Escape" && started.linking.links.select(undefined));
  await followServedFile(documents);
  keepForOffline("./");
});
