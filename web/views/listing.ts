// Highlighted lines of code. They are coloured a page at a time as they scroll into view, so length costs little.
import { highlight, type Language } from "passlens/render";
import { element } from "./dom.js";

export interface ListingLine {
  text: string;
  /** The input line that it came from, or 0. */
  line: number;
  change?: "kept" | "added" | "removed";
}

const pageLength = 200;
const tags = { kept: "div", added: "ins", removed: "del" };

function markup(lines: readonly ListingLine[], language: Language): string {
  return lines
    .flatMap(({ text, line, change = "kept" }) =>
      text
        .split("\n")
        .map((part) => `<${tags[change]} data-line="${line}">${highlight(part, language)}</${tags[change]}>`),
    )
    .join("");
}

export class Listing {
  readonly element: HTMLElement;
  #observer?: IntersectionObserver;

  constructor(ariaLabel: string) {
    this.element = element("div", { className: "listing", tabIndex: 0, role: "group", ariaLabel });
  }

  show(lines: readonly ListingLine[], language: Language): void {
    this.#observer?.disconnect();
    const pages = new Map<Element, readonly ListingLine[]>();
    const observer = new IntersectionObserver(
      (entries) => {
        for (const { target } of entries.filter(({ isIntersecting }) => isIntersecting)) {
          target.innerHTML = markup(pages.get(target) ?? [], language);
          observer.unobserve(target);
        }
      },
      { root: this.element, rootMargin: "100% 0px" },
    );
    for (let start = 0; start < lines.length; start += pageLength) {
      const [page, content] = [element("div", { className: "page" }), lines.slice(start, start + pageLength)];
      page.style.minHeight = `${content.length}lh`;
      pages.set(page, content);
      if (start === 0) {
        page.innerHTML = markup(content, language);
      } else {
        observer.observe(page);
      }
    }
    this.#observer = observer;
    this.element.replaceChildren(...pages.keys());
  }
}
