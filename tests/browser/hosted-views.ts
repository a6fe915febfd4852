// The least that a host other than the playground writes to show the views: here, inside a shadow root.
import { codeStyle, paletteProperties, palettes } from "passlens/render";
import { CompilerClient } from "passlens/worker-client";
import { loadCatalog, Session } from "../../web/controller/session.js";
import { defaultSettings, optionsFor, type PipelineRow, pipelineRows } from "../../web/state/settings.js";
import { AssemblyView } from "../../web/views/assembly/assembly-view.js";
import { element } from "../../web/views/common/dom.js";
import { Links } from "../../web/views/common/links.js";
import { verbatim as presenter } from "../../web/views/common/presenter.js";
import { GraphView } from "../../web/views/graph/graph-view.js";
import { PipelineView } from "../../web/views/pipeline/pipeline-view.js";
import views from "../../web/views/views.css?inline";

export async function mount(host: HTMLElement, source: string, workerUrl: string): Promise<void> {
  const client = new CompilerClient(() => new Worker(workerUrl, { type: "module" }));
  const [catalog, settings] = [await loadCatalog(client), defaultSettings()];
  const traced = await new Session(client).trace(source, optionsFor(settings, catalog, "x86-64"));
  const rows = pipelineRows(settings, catalog, "x86-64", traced?.trace.steps);
  const [graph, assembly] = [new GraphView(), new AssemblyView(catalog.targets[0])];
  const show = async (row: PipelineRow) => {
    pipeline.show(rows, row);
    const after = row.step && (await traced?.snapshot("after", row.step.index));
    if (after && row.step) {
      await graph.show({ step: row.step, after, presenter }, "");
    }
  };
  const pipeline = new PipelineView({ onChoose: show });

  const sheet = new CSSStyleSheet();
  const frame = `:host{${paletteProperties(palettes.light)}}.ui{display:flex;height:500px}`;
  sheet.replaceSync([frame, codeStyle, views].join("\n"));
  const root = element("div", { className: "ui" }, pipeline.element, graph.element, assembly.element);
  Object.assign(host.attachShadow({ mode: "open" }), { adoptedStyleSheets: [sheet] }).append(root);
  new Links(root, { kinOf: (subject) => traced?.kinOf(subject) });
  if (traced) {
    assembly.show({ result: traced.trace, name: traced.trace.function, showsDirectives: false, presenter });
  }
  await show(rows[0]);
}
