/// <reference types="vite/client" />
import { allocatesRegisters, targetInfo } from "../../state/settings.js";
import { countOf, element, labelled, toolbar } from "../common/dom.js";
import { announce } from "../common/links.js";
import { choose, lacking, NothingToShow, type View, type ViewHost } from "../common/view.js";
import { drawEstimate } from "./cycles-view.js";

export { default as style } from "./cycles.css?inline";

export function createView(host: ViewHost): View {
  const chooser = element("select", { onchange: () => choose(host, "loop", chooser.value) });
  const tools = toolbar(labelled("Loop", chooser));
  const sheet = element("div", { className: "estimate", tabIndex: 0, role: "group", ariaLabel: "The estimate" });
  return {
    element: element("div", { className: "view cycles-view" }, tools, sheet),
    async show({ traced, presenter, signal }) {
      const wanted = host.state.choices?.loop;
      if (!allocatesRegisters(targetInfo(host.catalog, traced.request.target))) {
        throw new NothingToShow("A GPU's driver makes its machine code. This view needs a CPU as the target.");
      }
      const { loops } = await traced.compileWith({ reports: { cycles: true } }, signal);
      if (!loops) {
        throw lacking(traced, "There is no machine code to estimate");
      }
      if (loops.length === 0) {
        throw new NothingToShow("This function's machine code has no loop, so there is no trip to estimate.");
      }
      const loop = loops.find(({ block }) => block === wanted) ?? loops[0];
      chooser.replaceChildren(
        ...loops.map(({ block, line, instructions }) =>
          element(
            "option",
            { value: block },
            `${block}, line ${line} (${countOf(instructions.length, "instruction")})`,
          ),
        ),
      );
      chooser.value = loop.block;
      tools.hidden = loops.length === 1 && host.isEmbedded;
      sheet.replaceChildren(...drawEstimate(loop, presenter));
      announce(sheet, "drawn");
    },
  };
}
