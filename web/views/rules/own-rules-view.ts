// A box for the user's own rules, with the verdict on each. The lines are numbered and marked in a copy of the text that
// lies behind the box and wraps as it does.
import type { RuleList } from "passlens";
import { button, element } from "../common/dom.js";

/** The rest of a longer text is not numbered. */
const mostNumberedLines = 10_000;
const mostVerdicts = 50;
const example = `; A shift and a sum can be quicker than a product.
times-three: mul %x, 3 => add (shl %x, 1), %x
`;

export class OwnRulesView {
  readonly element: HTMLElement;
  readonly #box = element("textarea", {
    ariaLabel: "Your rules",
    placeholder: "name: pattern if condition => result",
    spellcheck: false,
    autocapitalize: "off",
  });
  readonly #lines = element("div", { className: "lines", ariaHidden: "true" });
  readonly #verdicts = element("ul", { className: "verdicts", ariaLabel: "Verdicts", ariaLive: "polite", tabIndex: 0 });
  readonly #onEdit: (text: string) => void;
  /** What is wrong with each, by its number. */
  #wrongLines = new Map<number, string>();

  constructor(onEdit: (text: string) => void) {
    this.#onEdit = onEdit;
    this.#box.oninput = () => {
      this.#drawLines();
      onEdit(this.#box.value);
    };
    for (const name of ["selectionchange", "keyup", "pointerup", "focus", "blur"]) {
      this.#box.addEventListener(name, () => this.#placeBubble());
    }
    const paper = element("div", { className: "paper" }, this.#lines, this.#box);
    this.element = element("div", { className: "own-rules" }, paper, this.#verdicts);
    this.#drawLines();
  }

  /** Setting even the same text would move the caret, and clear what can be undone. */
  showText(text: string): void {
    if (this.#box.value !== text) {
      this.#box.value = text;
      this.#drawLines();
    }
  }

  focus(): void {
    this.#box.focus();
  }

  /** `isApplied` says whether the pipeline has the pass that applies rules. */
  showVerdicts({ diagnostics, rules }: RuleList, isApplied: boolean): void {
    const errors = diagnostics.map(({ severity, line, column, message }) =>
      element("li", { className: severity }, element("b", {}, severity), this.#linkTo(line, column), message),
    );
    const refused = new Map(diagnostics.map(({ line, message }) => [line, message]));
    for (const { line, counterexample } of rules) {
      if (counterexample) {
        refused.set(line, counterexample);
      }
    }
    const checked = rules
      .filter(({ line }) => !refused.has(line))
      .map(({ name, line }) =>
        element("li", { className: "checked" }, element("b", {}, "checked"), this.#linkTo(line), name),
      );
    const all = [...errors, ...checked];
    const rest = all.length > mostVerdicts ? [element("li", {}, `and ${all.length - mostVerdicts} more`)] : [];
    const advice = this.#advice(errors.length, checked.length, isApplied);
    this.#verdicts.replaceChildren(...all.slice(0, mostVerdicts), ...rest, advice);
    this.#wrongLines = refused;
    this.#box.ariaInvalid = String(errors.length > 0);
    this.#drawLines();
  }

  #advice(errorCount: number, checkedCount: number, isApplied: boolean): HTMLElement {
    const item = element("li", { className: "quiet" });
    if (errorCount > 0) {
      item.append(`The views keep their last result until you mend ${errorCount > 1 ? "these" : "this"}.`);
    } else if (checkedCount > 0) {
      const outcome = isApplied ? "so instcombine applies" : "but the pipeline needs instcombine to apply";
      item.append(`No counterexample was found, ${outcome} ${checkedCount > 1 ? "these rules" : "this rule"}.`);
    } else {
      const insert = () => {
        this.showText(this.#box.value.replace(/[^\n]$/, "$&\n") + example);
        this.#onEdit(this.#box.value);
        this.focus();
      };
      item.append("Each rule is checked as you type. ", button("Insert an example", insert, { className: "link" }));
    }
    return item;
  }

  #linkTo(line: number, column = 1): HTMLElement | string {
    const goThere = () => {
      const before = this.#box.value.split("\n", line - 1);
      const place = before.reduce((sum, text) => sum + text.length + 1, Math.max(column - 1, 0));
      this.#box.setSelectionRange(place, place);
      this.#box.focus({ preventScroll: true });
      this.#lines.children[line - 1]?.scrollIntoView({ block: "nearest" });
    };
    return line > 0 ? button(`line ${line}`, goThere, { className: "link" }) : "";
  }

  #drawLines(): void {
    const lines = this.#box.value.split("\n");
    const rest = lines.splice(mostNumberedLines);
    this.#lines.replaceChildren(
      ...lines.map((text, index) =>
        element("div", { className: this.#wrongLines.has(index + 1) ? "wrong" : "" }, text),
      ),
      rest.length > 0 ? `${rest.join("\n")}\n` : "",
    );
    this.#placeBubble();
  }

  /** It covers the lines below, so while one types it stands only under the caret's. */
  #placeBubble(): void {
    const { value, selectionStart } = this.#box;
    const [firstWrong = 0] = this.#wrongLines.keys();
    const line = this.#box.matches(":focus") ? value.slice(0, selectionStart).split("\n").length : firstWrong;
    const fault = this.#wrongLines.get(line);
    this.#lines.querySelector("[data-fault]")?.removeAttribute("data-fault");
    if (fault) {
      this.#lines.children[line - 1]?.setAttribute("data-fault", fault);
    }
  }
}
