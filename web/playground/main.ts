// Starts the playground. The compiler and the editor load side by side, and neither waits for the other.
import { CompilerClient } from "passlens/worker-client";
import { loadCatalog, Session } from "../controller/session.js";
import { keepForOffline } from "../offline/register.js";
import { Documents } from "./documents.js";
import { followServedFile } from "./followed-file.js";
import { byId, whileBusy } from "./page.js";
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
    workbench?.open();
  },
  async describeBinary(bytes) {
    const message = (await client.call("binary", "compile", bytes))?.diagnostics[0]?.message;
    return message?.includes("not IR") ? message : undefined;
  },
});

setUpTheme(byId("theme"), () => source.applyTheme());

const subjectAt = (line: number) => (line > 0 && workbench?.isCurrent ? { serial: 0, line } : undefined);

whileBusy(async () => {
  const [catalog] = await Promise.all([
    loadCatalog(client),
    documents.followAddress().then(() => {
      whileBusy(() =>
        source.load({
          onEdit: (text) => (workbench ?? documents).change({ source: text }),
          onPoint: (line) => workbench?.links.point(subjectAt(line)),
          onSelect: (line) => workbench?.links.select(subjectAt(line)),
        }),
      );
    }),
  ]);
  const started = new Workbench(catalog, new Session(client), documents, source);
  workbench = started;
  byId("loading").remove();
  setUpPanes(started.history.element);
  setUpDialogs(documents, started);
  addEventListener("keydown", ({ key }) => key === "Escape" && started.links.select(undefined));
  started.open();
  await followServedFile(documents);
  keepForOffline("./");
});
