// A searchable list of the module's functions, by their demangled names.
import { element } from "../views/common/dom.js";

const mostListed = 200;

export class FunctionPicker {
  readonly #field: HTMLInputElement;
  readonly #list: HTMLElement;
  readonly #onChoose: (name: string) => void;
  #names: readonly string[] = [];
  #current = "";
  #demangle = (name: string) => name;
  #matches: string[] = [];
  #active = 0;

  constructor(field: HTMLInputElement, list: HTMLElement, onChoose: (name: string) => void) {
    this.#field = field;
    this.#list = list;
    this.#onChoose = onChoose;
    field.onclick = () => list.hidden && this.#open("");
    field.onfocus = () => field.select();
    field.oninput = () => this.#open(field.value);
    field.onblur = () => this.#close();
    field.onkeydown = (event) => this.#onKey(event);
    // The field keeps the focus while the list is used.
    list.onmousedown = (event) => event.preventDefault();
  }

  show(names: readonly string[], current: string, demangle: (name: string) => string): void {
    this.#demangle = demangle;
    this.#names = names;
    this.#current = current;
    this.#field.disabled = names.length === 0;
    if (this.#list.hidden) {
      this.#close();
    }
  }

  #open(query: string): void {
    const words = query.toLowerCase().split(/\s+/);
    const all = this.#names.filter(
      (name) => !query || words.every((word) => `${this.#demangle(name)} ${name}`.toLowerCase().includes(word)),
    );
    const place = query ? 0 : Math.max(all.indexOf(this.#current), 0);
    const first = place < mostListed ? 0 : place - mostListed / 2;
    this.#matches = all.slice(first, first + mostListed);
    const options = this.#matches.map((name, index) =>
      element(
        "div",
        { id: `function-${index}`, role: "option", title: name, onclick: () => this.#choose(name) },
        this.#demangle(name),
      ),
    );
    const hiddenCount = all.length - options.length;
    if (hiddenCount > 0 || all.length === 0) {
      const text = hiddenCount > 0 ? `Type to search ${hiddenCount} more` : "No function matches";
      options.push(element("div", { role: "option", ariaDisabled: "true", className: "quiet" }, text));
    }
    this.#list.replaceChildren(...options);
    this.#list.hidden = false;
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
    this.#list.hidden = true;
    this.#field.ariaExpanded = "false";
    this.#field.removeAttribute("aria-activedescendant");
    this.#field.value = this.#field.title = this.#demangle(this.#current);
  }

  #choose(name: string | undefined): void {
    if (name !== undefined) {
      this.#current = name;
      this.#onChoose(name);
    }
    this.#close();
    this.#field.select();
  }

  #onKey(event: KeyboardEvent): void {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      this.#list.hidden ? this.#open("") : this.#activate(this.#active + (event.key === "ArrowUp" ? -1 : 1));
    } else if (event.key === "Enter" && !this.#list.hidden) {
      this.#choose(this.#matches[this.#active]);
    } else if (event.key === "Escape") {
      this.#close();
    }
  }
}
