// Lights what belongs with the thing that is pointed at, in every view under one root. An element takes part by having
// `data-serial`, for the traced function's instructions and blocks, or else `data-line`, for an input line.
import type { Lit, Subject } from "../../steps/subject.js";

export interface LinkEvents {
  kinOf(subject: Subject): Lit | undefined;
  onLight?(lit: Lit | undefined): void;
  onSelect?(subject: Subject | undefined, lit: Lit | undefined): void;
}

const linked = "[data-serial],[data-line]";

export function isLit(lit: Lit | undefined, { serial = 0, line }: Partial<Subject> & { line: number }): boolean {
  return !!lit && (serial ? lit.serials.has(serial) || (line > 0 && line === lit.ownLine) : lit.lines.has(line));
}

function subjectOf(target: EventTarget | null): Subject | undefined {
  const { serial = 0, line = 0 } = (target instanceof Element && target.closest<HTMLElement>(linked)?.dataset) || {};
  return Number(serial) || Number(line) ? { serial: Number(serial), line: Number(line) } : undefined;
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
    if (subject?.serial !== this.#pointed?.serial || subject?.line !== this.#pointed?.line) {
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
      const { serial = 0, line = 0 } = item.dataset;
      item.classList.toggle("lit", isLit(this.#lit, { serial: Number(serial), line: Number(line) }));
    }
  }
}
