// The built-in rules, each under its reason and with its toggle, and a search of them.
import type { RuleInfo } from "passlens";
import { checkbox, countOf, element, labelled, toolbar } from "../common/dom.js";

interface Item {
  rule: RuleInfo;
  words: string;
  root: HTMLElement;
  reason: HTMLElement;
  toggle: HTMLInputElement;
}

function makeItem(rule: RuleInfo, onToggle: (name: string, isOn: boolean) => void): Item {
  const toggle = checkbox((isOn) => onToggle(rule.name, isOn));
  const reason = element("p", { className: "quiet" }, rule.reason);
  const notation = rule.text.slice(rule.text.indexOf(":") + 1).replace(/\s+/g, " ");
  const body = notation ? element("code", {}, notation) : element("small", {}, "written in C++");
  const root = element("li", {}, reason, element("div", {}, labelled(rule.name, toggle), body));
  return { rule, words: `${rule.name} ${notation} ${rule.reason}`.toLowerCase(), root, reason, toggle };
}

export class RuleListView {
  readonly element: HTMLElement;
  readonly #search = element("input", { type: "search", ariaLabel: "Find a rule", placeholder: "Find a rule" });
  readonly #onlyOff = checkbox(() => this.#filter());
  readonly #count = element("span", { className: "quiet spacer", role: "status" });
  readonly #items: Item[];

  constructor(rules: readonly RuleInfo[], onToggle: (name: string, isOn: boolean) => void) {
    this.#items = rules.map((rule) => makeItem(rule, onToggle));
    this.#search.oninput = () => this.#filter();
    const tools = toolbar(this.#search, this.#count, labelled("Only those off", this.#onlyOff));
    const list = element("ul", { ariaLabel: "Built-in rules" }, ...this.#items.map(({ root }) => root));
    this.element = element("div", { className: "rule-list" }, tools, list);
    this.#filter();
  }

  /** A rule that is turned on again stays in sight, so that the toggle does not vanish under the pointer. */
  showDisabled(names: readonly string[]): void {
    for (const { rule, toggle } of this.#items) {
      toggle.checked = !names.includes(rule.name);
    }
    if (this.#onlyOff.checked && !this.element.contains(document.activeElement)) {
      this.#filter();
    }
  }

  focus(): void {
    this.#search.focus();
  }

  #filter(): void {
    const wanted = this.#search.value.toLowerCase().split(/\s+/);
    let [count, lastReason] = [0, ""];
    for (const { rule, words, root, reason, toggle } of this.#items) {
      root.hidden = !wanted.every((word) => words.includes(word)) || (this.#onlyOff.checked && toggle.checked);
      if (!root.hidden) {
        reason.hidden = rule.reason === lastReason;
        lastReason = rule.reason;
        count++;
      }
    }
    this.#count.textContent = countOf(count, "rule");
  }
}
