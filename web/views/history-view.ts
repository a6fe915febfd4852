// The life of an instruction or a block, and of its kin: each step that made, changed or removed one of them.
import type { Snapshot, Step } from "passlens";
import { highlight, isSameInstruction, languageOf, oneLine, type PlacedInstruction } from "passlens/render";
import { button, element, signButton } from "./dom.js";
import type { Subject } from "./links.js";
import type { Presenter } from "./presenter.js";
import type { TracedFunction } from "./traced-function.js";

const mostShown = 4;
const verbs = {
  cloned: "cloned",
  rewritten: "rewritten",
  merged: "merged",
  lowered: "lowered",
  spilled: "spilled or reloaded",
};

interface Member {
  serial: number;
  text: string;
  /** Absent for an argument or a block. */
  place?: PlacedInstruction;
}

function membersOf(snapshot: Snapshot, kin: ReadonlySet<number>): Map<number, Member> {
  const members = new Map<number, Member>();
  for (const argument of snapshot.arguments.filter(({ serial }) => kin.has(serial))) {
    members.set(argument.serial, argument);
  }
  for (const block of snapshot.blocks) {
    if (kin.has(block.serial)) {
      members.set(block.serial, { serial: block.serial, text: `${block.name}:` });
    }
    for (const instruction of block.instructions.filter(({ serial }) => kin.has(serial))) {
      members.set(instruction.serial, { ...instruction, place: { snapshot, block, instruction } });
    }
  }
  return members;
}

/** What a step did to the family, in a few words, and the members that show it. Nothing if it left them alone. */
function describe(step: Step, before: Map<number, Member>, after: Map<number, Member>) {
  const made = [...after.values()].filter(({ serial }) => !before.has(serial));
  const differing = (test: (was: PlacedInstruction, now: PlacedInstruction) => boolean) =>
    [...after.values()].filter(({ serial, place }) => {
      const was = before.get(serial)?.place;
      return was && place && test(was, place);
    });
  const changed = differing((was, now) => !isSameInstruction(was, now));
  const moved = differing((was, now) => was.block.serial !== now.block.serial);
  const gone = [...before.keys()].filter((serial) => !after.has(serial));
  const events = step.derivations.filter(({ kind, from, to }) =>
    kind === "merged" ? before.has(from) && !after.has(from) && made.length === 0 : after.has(to) && !before.has(to),
  );
  const kinds = new Set(events.map(({ kind }) => kind));
  if (kinds.has("spilled")) {
    kinds.delete("lowered");
  }
  const action = step.actions.findIndex(({ serial }) => before.has(serial));
  const words = action >= 0 ? [step.remarks[action].message.split(":")[0]] : [...kinds].map((kind) => verbs[kind]);
  const heirs = events.flatMap(({ to }) => after.get(to) ?? []);
  const fallback = made.length
    ? "made"
    : changed.length
      ? "changed"
      : moved.length
        ? "moved"
        : gone.length
          ? "removed"
          : "";
  const verb = step.index === 0 && made.length > 0 ? "written" : words.join(", ") || fallback;
  const shown = [...new Set([...made, ...heirs, ...changed, ...(verb === "moved" ? moved : [])])];
  return verb ? { verb, shown } : undefined;
}

export interface HistoryEvents {
  onChoose(step: Step): void;
  onChooseFunction(name: string): void;
  onClose(): void;
}

export class HistoryView {
  readonly element: HTMLElement;
  readonly #list = element("ol", { tabIndex: 0, ariaLabel: "Steps" });
  readonly #reason = element("p", { hidden: true });
  readonly #events: HistoryEvents;
  #turn = 0;

  constructor(events: HistoryEvents) {
    this.#events = events;
    const heading = element(
      "div",
      { className: "tools" },
      element("h3", { className: "spacer" }, "History"),
      signButton("×", "Close the history", events.onClose),
    );
    this.element = element(
      "section",
      { className: "history ui", ariaLabel: "History", hidden: true },
      heading,
      this.#reason,
      this.#list,
    );
  }

  hide(): void {
    this.#turn++;
    this.element.hidden = true;
  }

  /** The entries come one by one, since each step may need a replay. */
  async show(traced: TracedFunction, subject: Subject, presenter: Presenter): Promise<void> {
    const turn = ++this.#turn;
    const { provenance } = traced.family;
    const seeds = traced.serialsOf(subject);
    const owner = subject.serial ? undefined : traced.functionAt(subject.line);
    const isForeign = owner !== undefined && owner !== traced.trace.function;
    // An inlined line's history is its own, and not that of the call which brought it.
    const kin = isForeign ? new Set(provenance.descendantsOf(seeds)) : provenance.kinOf(seeds);
    this.#showReason(traced, subject, isForeign ? owner : undefined, kin.size > 0, presenter);
    this.element.hidden = false;
    this.#list.hidden = kin.size === 0;
    this.element.ariaBusy = "true";
    this.#list.replaceChildren();
    let before = new Map<number, Member>();
    for (const step of traced.trace.steps.filter(({ changed }) => changed && kin.size > 0)) {
      const snapshot = await traced.snapshot("history", step.index);
      if (turn !== this.#turn || !snapshot) {
        return;
      }
      const after = membersOf(snapshot, kin);
      const entry = describe(step, before, after);
      before = after;
      if (entry) {
        const rows = entry.shown.slice(0, mostShown).map(({ text }) => {
          const innerHTML = highlight(presenter.code(oneLine(text), snapshot.kind), languageOf(snapshot));
          return element("code", { className: "code", innerHTML });
        });
        const more =
          entry.shown.length > mostShown ? element("small", {}, `and ${entry.shown.length - mostShown} more`) : "";
        const name = button(step.name, () => this.#events.onChoose(step), { className: "link" });
        const verb = isForeign && !this.#list.hasChildNodes() ? `copied from @${presenter.name(owner)}` : entry.verb;
        this.#list.append(element("li", {}, name, ` ${verb}`, ...rows, more));
      }
    }
    this.element.ariaBusy = "false";
  }

  /** Says why there is no history, or where its start is. `other` is the function that the line is in, if not this. */
  #showReason(
    traced: TracedFunction,
    { line }: Subject,
    other: string | undefined,
    hasHistory: boolean,
    presenter: Presenter,
  ): void {
    const shown = `@${presenter.name(traced.trace.function)}`;
    this.#reason.hidden = hasHistory && other === undefined;
    if (other === undefined) {
      this.#reason.replaceChildren(
        line ? `Line ${line} holds no instruction of ${shown}.` : "No line of the input led to this.",
      );
      return;
    }
    const name = `@${presenter.name(other)}`;
    const isInlined = traced.hasCodeOf(other);
    const text = hasHistory
      ? `Line ${line} is in ${name}, whose own passes come before these. `
      : isInlined
        ? `${name} was inlined into ${shown}, but brought no instruction from line ${line}. `
        : `Line ${line} is in ${name}, and no code of that is in ${shown}. `;
    const choose = () => this.#events.onChooseFunction(other);
    this.#reason.replaceChildren(text, button(`Show ${name}`, choose, { className: "link" }));
  }
}
