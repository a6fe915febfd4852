/// <reference types="vite/client" />
// Which pass did this? The optional passes, ranked by what it costs to lose each.
import type { TracedFunction } from "../../steps/traced-function.js";
import { button, countOf, element, signed } from "../common/dom.js";
import { lacking, NothingToShow, type View, type ViewHost } from "../common/view.js";
import { type Finding, instructionsOf, rankPasses, withoutPass } from "./ranking.js";

export { default as style } from "./blame.css?inline";

function drawFinding(host: ViewHost, { name, help, cost }: Finding, widest: number): HTMLElement {
  const bar = element("span", { className: (cost ?? 0) < 0 ? "bar saving" : "bar" });
  bar.style.width = `${(100 * Math.abs(cost ?? 0)) / widest}%`;
  const turnOff = () => host.change({ settings: withoutPass(host.state.settings, host.catalog, name) });
  return element(
    "tr",
    {},
    element("th", { scope: "row", title: help }, name),
    element("td", {}, cost === undefined ? "fails" : signed(cost)),
    element("td", { className: "track" }, bar),
    element("td", {}, button("Turn off", turnOff, { className: "link", ariaLabel: `Turn off ${name}` })),
  );
}

function drawRanking(host: ViewHost, findings: readonly Finding[], count: number): HTMLElement[] {
  const telling = findings.filter(({ cost }) => cost !== 0);
  const idle = findings.filter(({ cost }) => cost === 0).map(({ name }) => name);
  const widest = Math.max(1, ...telling.map(({ cost = 0 }) => Math.abs(cost)));
  const rows = telling.map((finding) => drawFinding(host, finding, widest));
  const paragraph = (text: string) => element("p", { className: "quiet" }, text);
  return [
    element(
      "p",
      {},
      "The assembly has ",
      element("b", {}, countOf(count, "instruction")),
      ". Without one pass, it would have this many more:",
    ),
    element("table", { ariaLabel: "What losing each pass costs" }, element("tbody", {}, ...rows)),
    ...(telling.some(({ cost = 0 }) => cost < 0)
      ? [paragraph("A pass that adds instructions, as unrolling and vectorizing do, may still make the code faster.")]
      : []),
    ...(idle.length > 0
      ? [
          paragraph(
            `The count stays the same without ${idle.join(", ")}: each has nothing to do here, or another does its work.`,
          ),
        ]
      : []),
  ];
}

export function createView(host: ViewHost): View {
  const sheet = element("div", { className: "ranking", tabIndex: 0, role: "group", ariaLabel: "The passes, ranked" });
  const progress = element("progress", { ariaLabel: "Passes tried" });
  let ranked: TracedFunction | undefined;
  return {
    element: element("div", { className: "view blame-view" }, progress, sheet),
    async show({ traced, signal }) {
      const count = instructionsOf(traced.trace);
      if (count === undefined) {
        throw lacking(traced, "There is no assembly of ours to count");
      }
      if (!traced.rows.some(({ isOn }) => isOn)) {
        throw new NothingToShow("No optional pass is on. Choose a level, or add a pass.");
      }
      if (traced !== ranked) {
        const findings = await rankPasses(traced, signal, (value, max) => Object.assign(progress, { max, value }));
        progress.value = 0;
        sheet.replaceChildren(...drawRanking(host, findings, count));
        ranked = traced;
      }
    },
  };
}
