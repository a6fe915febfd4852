// What a pass says that it did and, where it declined, why.
import type { Remark } from "passlens";
import { button, element } from "../common/dom.js";

const batch = 100;

export class RemarksView {
  readonly element = element("ul", { className: "remarks", ariaLabel: "Remarks", tabIndex: 0 });

  show(remarks: readonly Remark[], present: (text: string) => string, most = batch): void {
    const items = remarks.slice(0, most).map(({ kind, message, line }) => {
      const item = element(
        "li",
        { className: kind },
        element("b", {}, kind === "applied" ? "Applied" : "Declined"),
        element("span", {}, present(message)),
        element("small", {}, line > 0 ? `line ${line}` : ""),
      );
      item.dataset.line = String(line);
      return item;
    });
    if (remarks.length > most) {
      const more = () => this.show(remarks, present, most + 5 * batch);
      items.push(element("li", {}, button(`Show more of the other ${remarks.length - most}`, more)));
    }
    this.element.replaceChildren(
      ...(items.length > 0 ? items : [element("li", { className: "quiet" }, "No remarks.")]),
    );
  }
}
