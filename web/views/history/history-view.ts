// The life of an instruction or a block, and of its kin: each step that made, changed or removed one of them.
import type { Snapshot, Step } from "passlens";
import { highlight, isSameInstruction, languageOf, oneLine, type PlacedInstruction } from "passlens/render";
import type { Subject } from "../../steps/subject.js";
import type { TracedFunction } from "../../steps/traced-function.js";
import { button, element, signButton } from "../common/dom.js";
import type { Presenter } from "../common/presenter.js";
import { followToInlining, type Stretch } from "./inlined-line.js";

const mostShown = 4;
const verbs = {
  cloned: "cloned",
  rewritten: "rewritten",
  merged: "merged",
  lowered: "lowered",
  spilled: "spilled or reloaded",
  folded: "folded",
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

type Reasons = ReadonlyMap<number, string>;

/** Empty if no reason is known for any of them. */
function needsNoCode(serials: Iterable<number>, reasons: Reasons): string {
  const known = new Set([...serials].flatMap((serial) => reasons.get(serial) ?? []));
  return known.size > 0 ? `needs no code: ${[...known].join("; ")}` : "";
}

/** What a step did to the family, in a few words, and the members that show it. Nothing if it left them alone. */
function describe(step: Step, before: Map<number, Member>, after: Map<number, Member>, reasons: Reasons) {
  const made = [...after.values()].filter(({ serial }) => !before.has(serial));
  const differing = (test: (was: PlacedInstruction, now: PlacedInstruction) => boolean) =>
    [...after.values()].filter(({ serial, place }) => {
      const was = before.get(serial)?.place;
      return was && place && test(was, place);
    });
  const changed = differing(
    (was, now) => was.instruction.text !== now.instruction.text && !isSameInstruction(was, now),
  );
  const moved = differing((was, now) => was.block.serial !== now.block.serial);
  const gone = [...before.keys()].filter((serial) => !after.has(serial));
  const events = step.derivations.filter(({ kind, from, to }) =>
    kind === "merged" ? before.has(from) && !after.has(from) && made.length === 0 : after.has(to) && !before.has(to),
  );
  // What a member was folded into has another parent too, whose story is not this one.
  const own = events.filter(({ from }) => before.has(from));
  const kinds = new Set((own.length > 0 ? own : events).map(({ kind }) => kind));
  if (kinds.has("spilled")) {
    kinds.delete("lowered");
  }
  const action = step.actions.findIndex(({ serial }) => before.has(serial));
  const words = action >= 0 ? [step.remarks[action].message.split(":")[0]] : [...kinds].map((kind) => verbs[kind]);
  const heirs = events.flatMap(({ to }) => after.get(to) ?? []);
  // A log does not tell which machine instructions were made for which of the IR.
  const isSelected =
    step.dump && step.kind === "machine" && gone.some((serial) => before.get(serial)?.place?.snapshot.kind === "ir");
  if (isSelected) {
    return { verb: "lowered; the log does not say into what", shown: [] };
  }
  const fallback = made.length
    ? "made"
    : changed.length && !(step.dump && moved.length)
      ? "changed"
      : moved.length
        ? "moved"
        : gone.length
          ? needsNoCode(gone, reasons) || "removed"
          : "";
  const arrival = step.dump ? "first seen" : "written";
  const verb = step.index === 0 && made.length > 0 ? arrival : words.join(", ") || fallback;
  const shown = [...new Set([...made, ...heirs, ...changed, ...(verb === "moved" ? moved : [])])];
  return verb ? { verb, shown } : undefined;
}

export interface HistoryEvents {
  /** A function to show, and perhaps one of its steps. */
  onChoose(name: string, step?: Step): void;
  /** More has been learnt of what belongs with the subject. */
  onLearn(): void;
  onClose(): void;
}

export class HistoryView {
  readonly element: HTMLElement;
  readonly #list = element("ol", { tabIndex: 0, ariaLabel: "Steps" });
  readonly #reason = element("p", { hidden: true });
  readonly #events: HistoryEvents;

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

  /** The entries come one by one, since each step may need a replay. */
  async show(traced: TracedFunction, subject: Subject, presenter: Presenter, signal: AbortSignal): Promise<void> {
    const owner = subject.serial || subject.at ? undefined : traced.functionAt(subject.line);
    const other = owner?.name === traced.trace.function ? undefined : owner;
    const spell = (name: string) => presenter.code(`@${name}`, "machine");
    this.element.hidden = false;
    this.element.ariaBusy = "true";
    this.#reason.hidden = true;
    this.#list.replaceChildren();
    const earlier = other && (await followToInlining(traced, other, subject.line, signal));
    signal.throwIfAborted();
    const { provenance } = traced.family;
    const seeds = traced.serialsOf(subject);
    // An inlined line's history is its own, and not that of the call which brought it.
    const kin = other ? new Set(provenance.descendantsOf(seeds)) : provenance.kinOf(seeds);
    this.#list.hidden = kin.size === 0 && !earlier?.kin.size;
    if (other) {
      const [name, shown] = [spell(other.name), spell(traced.trace.function)];
      const outcome = !earlier
        ? `and no code of that is in ${shown}`
        : `which was inlined into ${shown}${kin.size > 0 ? "" : " with nothing left of this line"}`;
      const link = button("Show it", () => this.#events.onChoose(other.name), { className: "link" });
      this.#say(`Line ${subject.line} is in ${name}, ${outcome}. `, link);
      this.#events.onLearn();
    } else if (kin.size === 0) {
      this.#say(`No instruction of ${spell(traced.trace.function)} comes from line ${(subject.at ?? subject).line}.`);
    }
    if (traced.isLogged && kin.size > 0) {
      this.#say("This is inferred from LLVM's dumps.");
    }
    if (earlier) {
      await this.#listSteps(earlier, presenter, signal);
    }
    await this.#listSteps({ traced, steps: traced.trace.steps, kin }, presenter, signal, earlier && "inlined");
    this.element.ariaBusy = "false";
  }

  #say(...parts: (string | Node)[]): void {
    this.#reason.hidden = false;
    this.#reason.replaceChildren(...parts);
  }

  /** `firstVerb` says how the instructions came to be in this function, if they were not written there. */
  async #listSteps({ traced, steps, kin }: Stretch, presenter: Presenter, signal: AbortSignal, firstVerb?: string) {
    let before = new Map<number, Member>();
    let verb = firstVerb;
    const reasons = new Map(traced.trace.lineage?.omissions.map(({ serial, reason }) => [serial, reason]));
    for (const step of steps.filter(({ changed, dump }) => changed && !dump?.problem && kin.size > 0)) {
      const snapshot = await traced.snapshot(step.index, signal);
      if (!snapshot) {
        return;
      }
      const after = membersOf(snapshot, kin);
      const entry = describe(step, before, after, reasons);
      before = after;
      if (entry) {
        const rows = entry.shown.slice(0, mostShown).map(({ text }) => {
          const innerHTML = highlight(presenter.code(oneLine(text), snapshot.kind), languageOf(snapshot));
          return element("code", { className: "code", innerHTML });
        });
        const more =
          entry.shown.length > mostShown ? element("small", {}, `and ${entry.shown.length - mostShown} more`) : "";
        const name = button(step.name, () => this.#events.onChoose(traced.trace.function, step), { className: "link" });
        this.#list.append(element("li", {}, name, ` ${verb ?? entry.verb}`, ...rows, more));
        verb = undefined;
      }
    }
    const unprinted = needsNoCode(before.keys(), reasons);
    if (unprinted) {
      this.#list.append(element("li", {}, `In the assembly, it ${unprinted}`));
    }
  }
}
