// What the passes say that they did and, where they declined, why, as a list that can be filtered.
import type { Remark } from "passlens";
import type { PipelineRow } from "../../state/pipeline-rows.js";
import type { Lit } from "../../steps/subject.js";
import { button, checkbox, element, labelled, setText } from "../common/dom.js";
import { announce, isLit, linkToPlace } from "../common/links.js";
import { menu } from "../common/menu.js";
import { partsOfRemark, plainWords } from "../common/remark-places.js";

const batch = 60;

export interface RemarkEvents {
  /** What the host puts at the end of a remark. */
  controlFor?(remark: Remark): HTMLElement | undefined;
  /** The key of a remark's step. */
  onChoose(step: string): void;
}

interface Entry {
  remark: Remark;
  /** The key of its step, in a list of several steps' remarks. */
  step?: string;
}

export class RemarksView {
  readonly element: HTMLElement;
  readonly tools: HTMLElement;
  readonly #list = element("ul", { className: "remarks", ariaLabel: "Remarks", tabIndex: 0 });
  readonly #hasAllSteps = checkbox(() => this.#refilter());
  readonly #kinds = { applied: checkbox(() => this.#refilter()), declined: checkbox(() => this.#refilter()) };
  readonly #search = element("input", { type: "search", placeholder: "Filter", ariaLabel: "Filter the remarks" });
  readonly #count = element("output", { className: "quiet spacer", ariaLive: "off" });
  readonly #events: RemarkEvents;
  #remarks: readonly Remark[] = [];
  #rows: readonly PipelineRow[] = [];
  #present = (text: string) => text;
  #matches: Entry[] = [];

  constructor(events: RemarkEvents) {
    this.#events = events;
    const { applied, declined } = this.#kinds;
    applied.checked = declined.checked = true;
    const choices = [labelled("Applied", applied), labelled("Declined", declined), element("hr")];
    const more = menu("Show", "Kinds and steps of remarks", ...choices, labelled("Of all steps", this.#hasAllSteps));
    this.tools = element("div", { className: "remark-tools" }, this.#count, this.#search, more);
    this.#search.oninput = () => this.#refilter();
    this.element = element("div", { className: "view" }, this.#list);
  }

  get isFiltered(): boolean {
    const hasEveryKind = this.#kinds.applied.checked && this.#kinds.declined.checked;
    return !hasEveryKind || this.#hasAllSteps.checked || this.#search.value !== "";
  }

  /** `remarks` are those of what is on show, and `rows` have all the others. */
  show(remarks: readonly Remark[], rows: readonly PipelineRow[], present: (text: string) => string): void {
    this.#remarks = remarks;
    this.#rows = rows;
    this.#present = present;
    this.#filter();
  }

  /** Scrolls to the first remark on what is lit, unless one is in sight. */
  revealLit(lit: Lit): void {
    const first = this.#matches.findIndex(({ remark }) => isLit(lit, remark));
    if (first >= this.#list.children.length - 1 && this.#matches.length > batch) {
      this.#draw(first + batch);
    }
    const { scrollTop, clientHeight } = this.#list;
    const items = [...this.#list.querySelectorAll<HTMLElement>("li.lit")];
    const isInSight = ({ offsetTop, offsetHeight }: HTMLElement) =>
      offsetTop >= scrollTop && offsetTop + offsetHeight <= scrollTop + clientHeight;
    if (items.length > 0 && !items.some(isInSight)) {
      this.#list.scrollTop = items[0].offsetTop - 4;
    }
  }

  #refilter(): void {
    this.#filter();
    this.#list.scrollTop = 0;
  }

  #filter(): void {
    const all: Entry[] = this.#hasAllSteps.checked
      ? this.#rows.flatMap(({ key, step }) => (step?.remarks ?? []).map((remark) => ({ remark, step: key })))
      : this.#remarks.map((remark) => ({ remark }));
    const words = this.#search.value.toLowerCase().match(/\S+/g) ?? [];
    const hasWords = ({ pass, message, line }: Remark) => {
      const text = `${pass} ${plainWords(this.#present(message))} line ${line}`.toLowerCase();
      return words.every((word) => text.includes(word));
    };
    this.#matches = all.filter(
      ({ remark }) => this.#kinds[remark.kind].checked && (words.length === 0 || hasWords(remark)),
    );
    const { length } = this.#matches;
    setText(this.#count, length < all.length ? `${length} of ${all.length}` : `${length || ""}`);
    this.#draw(batch, all.length > 0 ? "No remark matches." : "No remarks at this step.");
  }

  #draw(most: number, absence = ""): void {
    const items = this.#matches.slice(0, most).map((entry) => this.#itemFor(entry));
    const rest = this.#matches.length - items.length;
    if (rest > 0) {
      const more = button(`Show more of the other ${rest}`, () => this.#draw(most + 8 * batch), { className: "link" });
      items.push(element("li", {}, more));
    }
    this.#list.replaceChildren(...(items.length > 0 ? items : [element("li", { className: "quiet" }, absence)]));
    announce(this.#list, "drawn");
  }

  #itemFor({ remark, step }: Entry): HTMLElement {
    const { kind, message, line } = remark;
    const parts = partsOfRemark(this.#present(message));
    const words = element(
      "span",
      {},
      step ? button(step, () => this.#events.onChoose(step), { className: "link pass" }) : "",
      ...parts.map((part, index) => (index % 2 === 1 ? element("code", {}, part) : part)),
      element("small", {}, line > 0 ? `line ${line}` : ""),
      this.#events.controlFor?.(remark) ?? "",
    );
    const verb = element("b", {}, remark.isAnalysis ? "Analysis" : kind === "applied" ? "Applied" : "Declined");
    return linkToPlace(element("li", { className: kind }, verb, words), remark);
  }
}
