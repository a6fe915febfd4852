// The pipeline as one list: each pass with its toggle, and what it did to the function. Arrow keys go from one step
// that changed something to the next, and with Shift to every step.

import type { PipelineRow } from "../../state/pipeline-rows.js";
import { button, element, signed } from "../common/dom.js";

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
  check: HTMLElement;
  outcome: HTMLElement;
  time: HTMLElement;
}

function duration(milliseconds: number): string {
  // Browsers blur their clocks to a tenth of a millisecond.
  return milliseconds < 0.05 ? "<0.1" : milliseconds.toFixed(milliseconds < 9.95 ? 1 : 0);
}

/** Setting even the same text would have the row laid out again. */
function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) {
    target.textContent = text;
  }
}

export class PipelineView {
  readonly element = element("div", { className: "pipeline" });
  /** Stands at the end of the optimizer's passes, for the host's own controls. */
  readonly optimizerEnd = element("div");
  readonly #events: PipelineEvents;
  #items: Item[] = [];
  #chosen?: PipelineRow;
  #dragged?: PipelineRow;

  constructor(events: PipelineEvents) {
    this.#events = events;
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /** `checked` has the indices of the steps after which a run gave the same result. */
  show(rows: readonly PipelineRow[], chosen: PipelineRow, checked: ReadonlySet<number> = new Set()): void {
    const focus = (this.element.getRootNode() as Document).activeElement;
    const hadFocus = this.#items.some(({ choice }) => choice === focus);
    if (rows.length !== this.#items.length || rows.some(({ key }, index) => key !== this.#items[index].row.key)) {
      this.#build(rows);
    }
    let size: number | undefined;
    for (const [index, row] of rows.entries()) {
      const { step, isOn } = row;
      const item = Object.assign(this.#items[index], { row });
      const difference = step && size !== undefined ? signed(step.instructions - size) || "±0" : step?.instructions;
      const hasDeclined = step?.remarks.some(({ kind }) => kind === "declined");
      const outcome =
        isOn === false ? "off" : !step ? "" : step.changed ? `${difference}` : hasDeclined ? "declined" : "·";
      size = step?.instructions ?? size;
      item.root.className = `step ${isOn === false ? "off" : step?.changed ? "changed" : "idle"}`;
      item.toggle.checked = isOn ?? true;
      item.check.hidden = !(step && step.index > 0 && checked.has(step.index));
      setText(item.outcome, outcome);
      item.outcome.title = step?.changed ? "Instructions" : "No change";
      setText(item.time, step && index > 0 ? duration(step.milliseconds) : "");
      item.choice.ariaCurrent = row === chosen ? "step" : null;
      item.choice.tabIndex = item.toggle.tabIndex = row === chosen ? 0 : -1;
    }
    const { choice } = this.#items[rows.indexOf(chosen)];
    if (hadFocus) {
      choice.focus({ preventScroll: true });
    }
    if (this.#chosen?.key !== chosen.key) {
      this.#scrollTo(choice);
    }
    this.#chosen = chosen;
  }

  focus(): void {
    this.#items.find(({ row }) => row === this.#chosen)?.choice.focus({ preventScroll: true });
  }

  /** The nearest step before or after the chosen one that changed something, or else any. */
  neighbour(direction: number, takesIdle = false): PipelineRow | undefined {
    const rows = this.#items.map(({ row }) => row);
    const place = rows.findIndex(({ key }) => key === this.#chosen?.key);
    const beyond = direction > 0 ? rows.slice(place + 1) : rows.slice(0, place).reverse();
    return beyond.find(({ step }) => takesIdle || step?.changed);
  }

  /** `scrollIntoView` would scroll the page too. */
  #scrollTo({ offsetTop, offsetHeight }: HTMLElement): void {
    const { scrollTop, clientHeight } = this.element;
    this.element.scrollTop = Math.min(
      Math.max(scrollTop, offsetTop + 3 * offsetHeight - clientHeight),
      offsetTop - 2 * offsetHeight,
    );
  }

  #build(rows: readonly PipelineRow[]): void {
    this.#items = rows.map((row) => this.#makeItem(row));
    const list = (ariaLabel: string, test: (kind: string) => boolean) =>
      element("ul", { ariaLabel }, ...this.#items.filter(({ row }) => test(row.kind)).map(({ root }) => root));
    this.element.replaceChildren(
      list("Optimizer", (kind) => kind !== "back end"),
      this.optimizerEnd,
      element("h3", {}, "Back end"),
      list("Back end", (kind) => kind === "back end"),
    );
  }

  #makeItem(row: PipelineRow): Item {
    const { onChoose, onToggle, onMove } = this.#events;
    const toggle = element("input", {
      type: "checkbox",
      ariaLabel: `Run ${row.key}`,
      hidden: row.isOn === undefined || !onToggle,
      onchange: () => onToggle?.(item.row, toggle.checked),
    });
    const choice = button("", () => onChoose(item.row), { title: row.help });
    const root = element("li", {}, toggle, choice);
    const title = "The run gave the same result after this pass";
    const check = element("span", { className: "check", role: "img", ariaLabel: "kept the result", title }, "✓");
    const outcome = element("span", { className: "outcome" });
    const time = element("span", { className: "time", title: "Milliseconds" });
    choice.append(element("span", { className: "step-name" }, row.name), check, outcome, time);
    const item = { row, root, toggle, choice, check, outcome, time };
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
      this.#events.onToggle?.(row, !row.isOn);
    } else if (direction && event.altKey && row.position !== undefined && /Up|Down/.test(event.key)) {
      this.#events.onMove?.(row.position, row.position + direction);
    } else if (direction && !event.altKey) {
      this.#items.find((item) => item.row === row)?.choice.focus();
      this.#events.onChoose(this.neighbour(direction, event.shiftKey) ?? row);
    } else {
      return;
    }
    event.preventDefault();
  }
}
