import type { Remark } from "passlens";
import { ruleNamed, withRule } from "../../state/settings.js";
import { button } from "../common/dom.js";
import type { View, ViewHost } from "../common/view.js";
import { RemarksView } from "./remarks-view.js";

/** An embed's list of no more than this needs no filter. */
const shortList = 8;

/** A button for a remark that ends with the name of a built-in rule. */
function offerToDisable(host: ViewHost, { message }: Remark, step: string): HTMLElement | undefined {
  const [, name] = /\(([-\w]+)\)$/.exec(message) ?? [];
  const rule = name && !host.isEmbedded && ruleNamed(name, host.catalog);
  if (!rule) {
    return undefined;
  }
  // The remark goes, and the step may then have none. It must stay on show all the same.
  const disable = () => host.change({ step, settings: withRule(host.state.settings, name, false) });
  return button("Turn off", disable, { className: "link", ariaLabel: `Turn off ${name}`, title: rule.reason });
}

export function createView(host: ViewHost): View {
  let chosen = "";
  const list = new RemarksView({
    controlFor: (remark) => offerToDisable(host, remark, chosen),
    onChoose: (step) => host.change({ step }),
  });
  return {
    element: list.element,
    tools: list.tools,
    revealLit: (lit) => list.revealLit(lit),
    show({ traced, row, remarks, presenter }) {
      chosen = row.key;
      list.tools.hidden = host.isEmbedded && remarks.length <= shortList && !list.isFiltered;
      list.show(remarks, traced.rows, (text) => presenter.code(text, "machine"));
    },
  };
}
