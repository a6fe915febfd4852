// The least that a host other than the playground writes to show the views: here, inside a shadow root.
import { codeStyle, paletteProperties, palettes } from "passlens/render";
import { CompilerClient } from "passlens/worker-client";
import { Controller } from "../../web/controller/controller.js";
import { Work } from "../../web/controller/work.js";
import { defaultSettings } from "../../web/state/settings.js";
import { CompilerSource, loadCatalog } from "../../web/steps/compiler-source.js";
import { AssemblyView } from "../../web/views/assembly/assembly-view.js";
import { element } from "../../web/views/common/dom.js";
import { Links } from "../../web/views/common/links.js";
import { verbatim as presenter } from "../../web/views/common/presenter.js";
import { GraphView } from "../../web/views/graph/graph-view.js";
import { PipelineView } from "../../web/views/pipeline/pipeline-view.js";
import views from "../../web/views/views.css?inline";

export async function mount(host: HTMLElement, source: string, workerUrl: string): Promise<void> {
  const client = new CompilerClient(() => new Worker(workerUrl, { type: "module" }));
  const catalog = await loadCatalog(client);
  const work = new Work({ onBusy: (isBusy) => host.setAttribute("aria-busy", `${isBusy}`), onFailure: reportError });
  const state = { source, function: "", target: "x86-64", settings: defaultSettings(), step: "input" };
  const controller = new Controller(new CompilerSource(client, catalog), work, state);
  const [graph, assembly] = [new GraphView(), new AssemblyView(catalog.targets[0])];
  const pipeline = new PipelineView({ onChoose: ({ key }) => controller.change({ step: key }) });

  const sheet = new CSSStyleSheet();
  const frame = `:host{${paletteProperties(palettes.light)}}.ui{display:flex;height:500px}`;
  sheet.replaceSync([frame, codeStyle, views].join("\n"));
  const root = element("div", { className: "ui" }, pipeline.element, graph.element, assembly.element);
  Object.assign(host.attachShadow({ mode: "open" }), { adoptedStyleSheets: [sheet] }).append(root);
  new Links(root, { kinOf: (subject) => controller.shown.value?.kinOf(subject) });
  work.follow(async (signal) => {
    const [traced, row] = [controller.shown.value, controller.row.value];
    if (traced && row?.step) {
      pipeline.show(traced.rows, row);
      assembly.show({ result: traced.trace, name: traced.trace.function, showsDirectives: false, presenter });
      const content = await traced.contentAt(row.step, false, signal);
      await (content && graph.show({ ...content, presenter }, ""));
    }
  });
}
