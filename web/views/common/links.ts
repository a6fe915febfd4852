// Lights what belongs with the thing that is pointed at, in every view under one root. An element takes part by having
// `data-serial`, for the traced function's instructions and blocks, or else `data-line` and perhaps `data-span`, for a
// place in the input, or else `data-at`, for a position in a source.
import { type Place, readSpan, spellSpan } from "passlens/render";
import { holds, isWithin, type Lit, type Subject } from "../../steps/subject.js";

export interface LinkEvents {
  kinOf(subject: Subject): Lit | undefined;
  onLight?(lit: Lit | undefined): void;
  onSelect?(subject: Subject | undefined, lit: Lit | undefined): void;
}

const linked = "[data-serial],[data-line],[data-at]";

export function isLit(lit: Lit | undefined, { serial = 0, line, span, at }: Partial<Subject> & Place): boolean {
  if (!lit) {
    return false;
  }
  if (serial) {
    return lit.serials.has(serial) || (line > 0 && line === lit.ownLine);
  }
  if (at) {
    return lit.spans.some((span) => (at.column > 0 ? holds(span, at) : span.line === at.line));
  }
  const isOnSpan =
    span && lit.spans.some((outer) => holds(outer, span) && (isWithin(span, outer) || span.endLine > span.line));
  return span ? isOnSpan || line === lit.ownLine : lit.lines.has(line);
}

/** Makes an element light up with a place in the input. */
export function linkToPlace<Linked extends HTMLElement>(item: Linked, { line, span }: Place): Linked {
  Object.assign(item.dataset, { line }, span && !span.file && { span: spellSpan(span) });
  return item;
}

function readSubject({ serial = "0", line = "0", span, at }: DOMStringMap): Subject {
  const place = { line: Number(line), ...(span && { span: readSpan(span) }) };
  return { serial: Number(serial), ...place, ...(at && { at: readSpan(at) }) };
}

function subjectOf(target: EventTarget | null): Subject | undefined {
  const subject = readSubject((target instanceof Element && target.closest<HTMLElement>(linked)?.dataset) || {});
  return subject.serial || subject.line || subject.at ? subject : undefined;
}

/** A view calls these when it has made new elements, and when the keyboard points at one or selects it. */
export function announce(target: Element, what: "drawn" | "point" | "select"): void {
  target.dispatchEvent(new Event(`passlens-${what}`, { bubbles: true }));
}

export class Links {
  readonly #root: HTMLElement;
  readonly #events: LinkEvents;
  #pointed?: Subject;
  #selected?: Subject;
  #lit?: Lit;

  constructor(root: HTMLElement, events: LinkEvents) {
    this.#root = root;
    this.#events = events;
    for (const name of ["pointerover", "passlens-point"]) {
      root.addEventListener(name, ({ target }) => this.point(subjectOf(target)));
    }
    for (const name of ["click", "passlens-select"]) {
      root.addEventListener(name, ({ target }) => {
        const subject = subjectOf(target);
        // A drag that selects text ends in a click too.
        if (
          subject &&
          (name !== "click" || root.ownerDocument.getSelection()?.type !== "Range" || target instanceof SVGElement)
        ) {
          this.select(subject);
        }
      });
    }
    root.addEventListener("pointerleave", () => this.point(undefined));
    root.addEventListener("passlens-drawn", ({ target }) => this.#lit && this.#paint(target as Element));
  }

  point(subject: Subject | undefined): void {
    if (JSON.stringify(subject) !== JSON.stringify(this.#pointed)) {
      this.#pointed = subject;
      this.light();
    }
  }

  /** What is selected stays lit while nothing else is pointed at. */
  select(subject: Subject | undefined): void {
    this.#pointed = undefined;
    this.#selected = subject;
    this.light();
    this.#events.onSelect?.(subject, this.#lit);
  }

  /** Asks again what belongs with the subject. */
  light(): void {
    const subject = this.#pointed ?? this.#selected;
    this.#lit = subject && this.#events.kinOf(subject);
    this.#paint(this.#root);
    this.#events.onLight?.(this.#lit);
  }

  #paint(scope: Element): void {
    for (const item of scope.querySelectorAll<HTMLElement>(this.#lit ? linked : ".lit")) {
      item.classList.toggle("lit", isLit(this.#lit, readSubject(item.dataset)));
    }
  }
}
