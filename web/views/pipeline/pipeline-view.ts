// The pipeline as one list: each pass with its toggle, and what it did to the function. In a long list, the passes that
// did nothing are folded away. Arrow keys go from one step that changed something to the next, and with Shift to every step.

import { isIdle, neighbourOf, type PipelineRow } from "../../state/pipeline-rows.js";
import { button, element, setText, signed } from "../common/dom.js";

/** A part of the pipeline with no more rows than this is shown whole. */
const shortList = 8;

export interface PipelineEvents {
  onChoose(row: PipelineRow): void;
  onToggle?(row: PipelineRow, isOn: boolean): void;
  /** Both are places in the pass list. */
  onMove?(from: number, to: number): void;
}

interface Item {
  row: PipelineRow;
  root: HTMLElement;
  toggle: HTMLInputElement;
  choice: HTMLButtonElement;
  parameters: HTMLElement;
  check: HTMLElement;
  outcome: HTMLElement;
  time: HTMLElement;
}

function duration(milliseconds: number): string {
  // Browsers blur their clocks to a tenth of a millisecond.
  return milliseconds < 0.05 ? "<0.1" : milliseconds.toFixed(milliseconds < 9.95 ? 1 : 0);
}

function outcomeOf({ step, isOn }: PipelineRow, sizeBefore: number | undefined): string {
  if (isOn === false || !step) {
    return isOn === false ? "off" : "";
  }
  if (step.dump?.problem) {
    return "?";
  }
  if (step.changed) {
    return sizeBefore === undefined ? `${step.instructions}` : signed(step.instructions - sizeBefore) || "±0";
  }
  return step.remarks.some(({ kind, isAnalysis }) => kind === "declined" && !isAnalysis) ? "declined" : "·";
}

/** The optimizer, or the back end. */
class Part {
  readonly element: HTMLElement;
  readonly list: HTMLElement;
  readonly #fold: HTMLButtonElement;
  #isUnfolded = false;

  constructor(title: string, onFold: () => void) {
    this.list = element("ul", { ariaLabel: title });
    const toggle = () => {
      this.#isUnfolded = !this.#isUnfolded;
      onFold();
    };
    this.#fold = button("", toggle, { className: "plain opener", title: "Show or fold the passes that did nothing" });
    const heading = element("div", { className: "part" }, element("h3", {}, title), this.#fold);
    this.element = element("div", {}, heading, this.list);
  }

  /** Hides the items that `mayFold` picks, or else says how many it would. */
  fold(items: readonly Item[], mayFold: (row: PipelineRow) => boolean): void {
    const idle = new Set(items.length > shortList ? items.filter(({ row }) => mayFold(row)) : []);
    for (const item of items) {
      item.root.toggleAttribute("hidden", idle.has(item) && !this.#isUnfolded);
    }
    this.element.hidden = items.length === 0;
    this.#fold.hidden = idle.size === 0;
    this.#fold.ariaExpanded = String(this.#isUnfolded);
    setText(this.#fold, `${idle.size} idle`);
  }
}

export class PipelineView {
  readonly element = element("div", { className: "pipeline" });
  readonly #events: PipelineEvents;
  readonly #optimizer = new Part("Optimizer", () => this.#fold());
  readonly #backEnd = new Part("Back end", () => this.#fold());
  /** The keys of the rows that the user has turned on or off. They stay in sight, so that they can be turned back. */
  readonly #touched = new Set<string>();
  #items: Item[] = [];
  #chosen?: PipelineRow;
  #dragged?: PipelineRow;

  constructor(events: PipelineEvents) {
    this.#events = events;
    this.element.append(this.#optimizer.element, this.#backEnd.element);
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    new ResizeObserver(() => this.#revealChosen()).observe(this.element);
  }

  /** `checked` has the indices of the steps after which a run gave the same result. */
  show(rows: readonly PipelineRow[], chosen: PipelineRow, checked: ReadonlySet<number> = new Set()): void {
    const focus = (this.element.getRootNode() as Document).activeElement;
    const hadFocus = this.#items.some(({ choice }) => choice === focus);
    const isOther = ({ key, name }: PipelineRow, index: number) =>
      key !== this.#items[index].row.key || name !== this.#items[index].row.name;
    if (rows.length !== this.#items.length || rows.some(isOther)) {
      this.#build(rows);
    }
    const hasMoved = this.#chosen?.key !== chosen.key;
    this.#chosen = chosen;
    let size: number | undefined;
    for (const [index, row] of rows.entries()) {
      this.#draw(Object.assign(this.#items[index], { row }), outcomeOf(row, size), checked);
      size = row.step?.instructions ?? size;
    }
    this.#fold();
    if (hadFocus) {
      this.focus();
    }
    if (hasMoved) {
      // To measure now would have the page laid out twice.
      requestAnimationFrame(() => this.#revealChosen());
    }
  }

  /** Lets all idle passes fold again, as for another text or another preset. */
  forgetToggles(): void {
    this.#touched.clear();
  }

  focus(): void {
    this.#items.find(({ row }) => row === this.#chosen)?.choice.focus({ preventScroll: true });
  }

  #draw({ row, root, toggle, choice, ...parts }: Item, outcome: string, checked: ReadonlySet<number>): void {
    const { step, isOn, parameters = {} } = row;
    const className = `step ${isOn === false ? "off" : step?.changed ? "changed" : "idle"}`;
    if (root.className !== className) {
      root.className = className;
      parts.outcome.title = step?.changed ? "Instructions" : "No change";
    }
    if (choice.hasAttribute("aria-current") !== (row === this.#chosen)) {
      choice.ariaCurrent = row === this.#chosen ? "step" : null;
      choice.tabIndex = toggle.tabIndex = row === this.#chosen ? 0 : -1;
    }
    toggle.checked = isOn ?? true;
    parts.check.toggleAttribute("hidden", !(step && step.index > 0 && checked.has(step.index)));
    const spelled = Object.entries(parameters).map(([name, value]) => `${name}=${value}`);
    setText(parts.parameters, spelled.join(" "));
    setText(parts.outcome, outcome);
    setText(parts.time, step && step.index > 0 ? duration(step.milliseconds) : "");
  }

  #fold(): void {
    const mayFold = (row: PipelineRow) => isIdle(row) && row !== this.#chosen && !this.#touched.has(row.key);
    this.#optimizer.fold(this.#itemsOf(false), mayFold);
    this.#backEnd.fold(this.#itemsOf(true), mayFold);
  }

  #itemsOf(isBackEnd: boolean): Item[] {
    return this.#items.filter(({ row }) => (row.kind === "back end") === isBackEnd);
  }

  /** `scrollIntoView` would scroll the page too. */
  #revealChosen(): void {
    const { offsetTop = 0, offsetHeight = 0 } = this.#items.find(({ row }) => row === this.#chosen)?.root ?? {};
    const { scrollTop, clientHeight } = this.element;
    this.element.scrollTop = Math.min(
      Math.max(scrollTop, offsetTop + 2 * offsetHeight - clientHeight),
      offsetTop - 2 * offsetHeight,
    );
  }

  #build(rows: readonly PipelineRow[]): void {
    this.#items = rows.map((row) => this.#makeItem(row));
    this.#optimizer.list.replaceChildren(...this.#itemsOf(false).map(({ root }) => root));
    this.#backEnd.list.replaceChildren(...this.#itemsOf(true).map(({ root }) => root));
  }

  #toggle(row: PipelineRow, isOn: boolean): void {
    this.#touched.add(row.key);
    this.#events.onToggle?.(row, isOn);
  }

  #makeItem(row: PipelineRow): Item {
    const { onChoose, onToggle, onMove } = this.#events;
    const toggle = element("input", {
      type: "checkbox",
      ariaLabel: `Run ${row.key}`,
      hidden: row.isOn === undefined || !onToggle,
      tabIndex: -1,
      onchange: () => this.#toggle(item.row, toggle.checked),
    });
    const choice = button("", () => onChoose(item.row), { title: `${row.name}: ${row.help}`, tabIndex: -1 });
    const root = element("li", {}, toggle, choice);
    const title = "The run gave the same result after this pass";
    const check = element("span", { className: "check", role: "img", ariaLabel: "kept the result", title }, "✓");
    const outcome = element("span", { className: "outcome" });
    const time = element("span", { className: "time", title: "Milliseconds" });
    const parameters = element("span", { className: "parameters" });
    choice.append(element("span", { className: "step-name" }, row.name), check, outcome, time, parameters);
    const item = { row, root, toggle, choice, parameters, check, outcome, time };
    root.dataset.step = row.key;
    if (onMove && row.kind === "optimizer") {
      root.draggable = choice.draggable = true;
      root.ondragstart = ({ dataTransfer }) => {
        this.#dragged = item.row;
        dataTransfer?.setData("application/x-pass", row.key);
      };
      root.ondragend = () => {
        this.#dragged = undefined;
      };
      root.ondragover = (event) => {
        if (this.#dragged) {
          event.preventDefault();
          root.classList.add("drop-place");
        }
      };
      root.ondragleave = () => root.classList.remove("drop-place");
      root.ondrop = () => this.#dragged && onMove(this.#dragged.position ?? 0, item.row.position ?? 0);
    }
    return item;
  }

  #onKey(event: KeyboardEvent): void {
    const direction = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    const row = this.#chosen;
    const isOnChoice = this.#items.some(({ choice }) => choice === event.target);
    if (!row || !(isOnChoice || this.#items.some(({ toggle }) => toggle === event.target))) {
      return;
    }
    if (event.key === " " && isOnChoice && row.isOn !== undefined) {
      this.#toggle(row, !row.isOn);
    } else if (direction && event.altKey && row.position !== undefined && /Up|Down/.test(event.key)) {
      this.#events.onMove?.(row.position, row.position + direction);
    } else if (direction && !event.altKey) {
      this.#items.find((item) => item.row === row)?.choice.focus();
      const rows = this.#items.map((item) => item.row);
      this.#events.onChoose(neighbourOf(rows, row.key, direction, event.shiftKey) ?? row);
    } else {
      return;
    }
    event.preventDefault();
  }
}
