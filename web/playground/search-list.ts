// A field with a list of what matches its text.
import { element } from "../views/common/dom.js";
import { placeBeside } from "../views/common/menu.js";

const mostListed = 200;

export interface Entry {
  value: string;
  label: string;
  /** Stands under the label. */
  detail?: string;
}

export interface Searchable {
  /** The best first, and for no query all. */
  find(query: string): string[];
  entryOf(value: string): Entry;
  /** The value that the field shows while it is not being typed in, if any. */
  current(): string | undefined;
  onChoose(value: string): void;
}

export class SearchList {
  readonly #field: HTMLInputElement;
  readonly #list: HTMLElement;
  readonly #source: Searchable;
  #matches: string[] = [];
  #active = 0;

  constructor(field: HTMLInputElement, list: HTMLElement, source: Searchable) {
    this.#field = field;
    this.#list = list;
    this.#source = source;
    field.onclick = () => this.#isOpen || this.#open("");
    field.onfocus = () => field.select();
    field.oninput = () => this.#open(field.value);
    field.onblur = () => this.#close();
    field.onkeydown = (event) => this.#onKey(event);
    // The field keeps the focus while the list is used.
    list.onmousedown = (event) => event.preventDefault();
  }

  /** Shows the current value again, unless the field is in use. */
  refresh(): void {
    if (!this.#isOpen) {
      this.#showCurrent();
    }
  }

  get #isOpen(): boolean {
    return this.#field.ariaExpanded === "true";
  }

  #open(query: string): void {
    const all = this.#source.find(query.trim());
    const place = query ? 0 : Math.max(all.indexOf(this.#source.current() ?? ""), 0);
    const first = place < mostListed ? 0 : place - mostListed / 2;
    this.#matches = all.slice(first, first + mostListed);
    const options = this.#matches.map((value, index) => {
      const { label, detail } = this.#source.entryOf(value);
      const properties = { id: `${this.#list.id}-${index}`, role: "option", onclick: () => this.#choose(value) };
      return element("div", properties, element("b", {}, label), detail ? element("small", {}, detail) : "");
    });
    const hiddenCount = all.length - options.length;
    if (hiddenCount > 0 || all.length === 0) {
      const text = hiddenCount > 0 ? `Type to search ${hiddenCount} more` : "Nothing matches";
      options.push(element("div", { role: "option", ariaDisabled: "true", className: "quiet" }, text));
    }
    this.#list.replaceChildren(...options);
    placeBeside(this.#list, this.#field);
    this.#list.togglePopover(true);
    this.#field.ariaExpanded = "true";
    this.#activate(place - first);
  }

  #activate(index: number): void {
    this.#list.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    this.#active = Math.max(Math.min(index, this.#matches.length - 1), 0);
    const option = this.#list.children[this.#active];
    option.ariaSelected = "true";
    option.scrollIntoView({ block: "nearest" });
    this.#field.setAttribute("aria-activedescendant", option.id);
  }

  #close(): void {
    this.#list.togglePopover(false);
    this.#field.ariaExpanded = "false";
    this.#field.removeAttribute("aria-activedescendant");
    this.#showCurrent();
  }

  #showCurrent(): void {
    const current = this.#source.current();
    const { label = "", detail = label } = current ? this.#source.entryOf(current) : {};
    if (this.#field.value !== label || this.#field.title !== detail) {
      Object.assign(this.#field, { value: label, title: detail });
    }
  }

  #choose(value: string | undefined): void {
    if (value !== undefined) {
      this.#source.onChoose(value);
    }
    this.#close();
    this.#field.select();
  }

  #onKey(event: KeyboardEvent): void {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      this.#isOpen ? this.#activate(this.#active + (event.key === "ArrowUp" ? -1 : 1)) : this.#open("");
    } else if (event.key === "Enter" && this.#isOpen) {
      this.#choose(this.#matches[this.#active]);
    } else if (event.key === "Escape" && this.#isOpen) {
      event.preventDefault();
      this.#close();
    }
  }
}
