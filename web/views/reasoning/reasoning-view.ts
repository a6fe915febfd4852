// An analysis drawn on the graph or the listing, or a pass's events with a slider to step through them.
import type { AnalysisFact, SnapshotBlock } from "passlens";
import { drawGraph, type GraphNode } from "passlens/render";
import type { Lit } from "../../steps/subject.js";
import { GraphCanvas } from "../canvas/graph-canvas.js";
import { ChoiceBar } from "../common/choice-bar.js";
import { element, notice, signButton, toolbar } from "../common/dom.js";
import { type Presenter, presentNodes } from "../common/presenter.js";
import { plainWords } from "../common/remark-places.js";
import { Listing } from "../listing/listing.js";
import { annotateEvents, annotateFacts } from "./annotate.js";
import { topics } from "./topics.js";

export interface Reasoning {
  topic: string;
  /** For events, the function before the pass. */
  blocks: SnapshotBlock[];
  facts: readonly AnalysisFact[];
  presenter: Presenter;
  isListing: boolean;
  subject: string;
  /** The key of the step. */
  step: string;
}

interface Options {
  takesWheel: boolean;
  onTopic(topic: string): void;
  onShape(isListing: boolean): void;
}

const mostRowsInBlock = 160;

export class ReasoningView {
  readonly element: HTMLElement;
  readonly canvas: GraphCanvas;
  readonly #listing = new Listing("The function, with what is known of it");
  readonly #topics = element("select", { ariaLabel: "What to show" });
  readonly #shapes: ChoiceBar<boolean>;
  readonly #slider = element("input", { type: "range", min: "0", ariaLabel: "Events done" });
  readonly #place = element("output", { className: "quiet" });
  readonly #stepper: HTMLElement;
  readonly #caption = element("p", { className: "caption", ariaLive: "polite" });
  readonly #notice = notice();
  #shown?: Reasoning;

  constructor({ takesWheel, onTopic, onShape }: Options) {
    this.canvas = new GraphCanvas("The graph, with what is known of it", { takesWheel });
    const shapes = [
      [false, "Graph"],
      [true, "Listing"],
    ] as const;
    this.#shapes = new ChoiceBar<boolean>("Shown as", shapes, onShape);
    const group = (label: string, hasEvents: boolean) => {
      const members = Object.entries(topics).filter(([, { passes }]) => Boolean(passes) === hasEvents);
      return element(
        "optgroup",
        { label },
        ...members.map(([value, { title }]) => element("option", { value }, title)),
      );
    };
    this.#topics.append(group("At this step", false), group("One event at a time", true));
    this.#topics.onchange = () => onTopic(this.#topics.value);
    this.#slider.oninput = () => this.#draw(this.#slider.valueAsNumber);
    this.#stepper = element(
      "div",
      { className: "tools stepper" },
      signButton("‹", "Previous event", () => this.advance(-1)),
      this.#slider,
      signButton("›", "Next event", () => this.advance(1)),
      this.#place,
    );
    for (const name of ["pointerover", "passlens-point"]) {
      this.canvas.element.addEventListener(name, ({ target }) => this.#markRelated(target as Element));
    }
    const tools = toolbar(this.#topics, this.#shapes.element);
    const parts = [tools, this.#stepper, this.#caption, this.#notice, this.canvas.element, this.#listing.element];
    this.element = element("div", { className: "view reasoning-view" }, ...parts);
  }

  /** Keeps the choice of topics in reach, where there is nothing to draw. */
  say(topic: string, sentence: string): void {
    this.#shown = undefined;
    this.#topics.value = topic;
    this.#notice.textContent = sentence;
    this.#notice.hidden = false;
    for (const part of [this.#stepper, this.#caption, this.canvas.element, this.#listing.element]) {
      part.hidden = true;
    }
  }

  show(reasoning: Reasoning): void {
    const { topic, subject, step, isListing } = reasoning;
    const isSame = topic === this.#shown?.topic && subject === this.#shown.subject && step === this.#shown.step;
    this.#shown = reasoning;
    this.#topics.value = topic;
    this.#shapes.press(isListing);
    this.#notice.hidden = true;
    this.#caption.hidden = false;
    this.#stepper.hidden = !topics[topic].passes;
    this.canvas.element.hidden = isListing;
    this.#listing.element.hidden = !isListing;
    this.#draw(isSame ? this.#slider.valueAsNumber : 0);
  }

  /** Says whether there was a further event. */
  advance(direction: number): boolean {
    const count = this.#slider.valueAsNumber + direction;
    const hasMore = !this.#stepper.hidden && count >= 0 && count <= (this.#shown?.facts.length ?? 0);
    if (hasMore) {
      this.#draw(count);
    }
    return hasMore;
  }

  revealLit(lit: Lit): void {
    (this.#shown?.isListing ? this.#listing : this.canvas).revealLit(lit);
  }

  #draw(wanted: number): void {
    if (!this.#shown) {
      return;
    }
    const { topic, blocks, facts, presenter } = this.#shown;
    const { help, passes } = topics[topic];
    if (!passes) {
      this.#caption.textContent = facts.length > 0 ? help : `${help} Nothing is known of that here.`;
      this.#drawNodes(annotateFacts(blocks, facts), []);
      return;
    }
    const count = Math.min(wanted, facts.length);
    Object.assign(this.#slider, { max: String(facts.length), valueAsNumber: count });
    this.#place.value = `${count} of ${facts.length} done`;
    const last = facts[count - 1];
    const isPastCode = topic === "rewrites" && last && !last.code;
    const words = last ? ` ${plainWords(presenter.code(last.text, "machine"))}` : help;
    const late = isPastCode ? " The function is too large to be drawn again for each further rewrite." : "";
    this.#caption.replaceChildren(last ? element("b", {}, `${last.subject}:`) : "", words, late);
    const marked = topic === "rewrites" ? [facts[count]?.serial] : [last?.serial, ...(last?.related ?? [])];
    this.#drawNodes(annotateEvents(topic, blocks, facts.slice(0, count)), marked.filter(Boolean));
  }

  #drawNodes(annotated: GraphNode[], marked: readonly number[]): void {
    const { presenter, isListing, subject, topic } = this.#shown as Reasoning;
    const nodes = presentNodes(annotated, "ir", presenter, isListing ? undefined : mostRowsInBlock);
    if (isListing) {
      const lines = nodes.flatMap(({ name, serial, line = 0, instructions }) => [
        { text: `${name}:`, serial, line },
        ...instructions.map(({ serial, line, text }) => ({ serial, line, text: `  ${text}` })),
      ]);
      const isMarked = ({ serial = 0, text }: { serial?: number; text: string }) =>
        marked.includes(serial) && !text.startsWith("  ;");
      this.#listing.show(lines, { language: "ir", noteOf: (line) => (isMarked(line) ? "◂ here" : undefined) });
      this.#listing.reveal(lines.findLastIndex(isMarked));
      return;
    }
    this.canvas.show(drawGraph(nodes, "ir"), `${topic} ${subject}`);
    this.#mark(nodes, marked, true);
  }

  #mark(blocks: readonly SnapshotBlock[], serials: readonly number[], reveals: boolean): void {
    const wanted = new Set(serials);
    const finds = blocks.flatMap(({ serial: block, instructions }) =>
      [block, ...instructions.map(({ serial }) => serial)]
        .filter((serial) => wanted.has(serial))
        .map((serial) => ({ serial, block })),
    );
    this.canvas.markFinds(finds, reveals ? finds.find(({ serial }) => serial === serials.at(-1)) : undefined, reveals);
  }

  /** Pointing at a block or a value marks what its facts name. */
  #markRelated(target: Element): void {
    if (this.#shown && !topics[this.#shown.topic].passes) {
      const serial = Number(target.closest<SVGElement>("[data-serial]")?.dataset.serial);
      const related = this.#shown.facts.filter((fact) => fact.serial === serial).flatMap((fact) => fact.related);
      this.#mark(this.#shown.blocks, related, false);
    }
  }
}
