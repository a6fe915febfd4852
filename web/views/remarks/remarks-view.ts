// What a pass says that it did and, where it declined, why.
import type { Remark } from "passlens";
import { button, element } from "../common/dom.js";

const batch = 100;

/** A remark quotes code between backticks. Every second part is such code. */
export function partsOfRemark(message: string): string[] {
  return message.split(/`([^`]+)`/);
}

export class RemarksView {
  readonly element = element("ul", { className: "remarks", ariaLabel: "Remarks", tabIndex: 0 });
  readonly #controlFor?: (remark: Remark) => HTMLElement | undefined;

  /** The host may put a control at the end of a remark. */
  constructor(controlFor?: (remark: Remark) => HTMLElement | undefined) {
    this.#controlFor = controlFor;
  }

  show(remarks: readonly Remark[], present: (text: string) => string, most = batch): void {
    const items = remarks.slice(0, most).map((remark) => {
      const { kind, message, line } = remark;
      const parts = partsOfRemark(present(message));
      const item = element(
        "li",
        { className: kind },
        element("b", {}, kind === "applied" ? "Applied" : "Declined"),
        element("span", {}, ...parts.map((part, index) => (index % 2 === 1 ? element("code", {}, part) : part))),
        element("small", {}, line > 0 ? `line ${line}` : ""),
        this.#controlFor?.(remark) ?? "",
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
