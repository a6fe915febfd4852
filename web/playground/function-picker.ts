// A searchable list of the module's functions, by their demangled names, with the user's own first.
import type { DefinedFunction } from "passlens";
import { ownFirst } from "../../wasm/api/function-choice.js";
import { byId } from "./page.js";
import { type Entry, SearchList } from "./search-list.js";

const longestLabel = 48;

/** A name of C++ or Rust without its result, its parameters and its templates' arguments, as in `std::vector::size`. */
function bareName(demangled: string): string {
  // The brackets of an operator's name do not pair.
  let name = demangled.replace(/\boperator\s?(?:\(\)|[^\w\s(]+)/g, "operator");
  for (let last = ""; last !== name; ) {
    last = name;
    name = name.replace(/(?<=[\w\]])<[^<>]*>/g, "");
  }
  const [start = name] = /^.*?[\w\]>](?=\()/.exec(name) ?? [];
  const last = start.replace(/^(?:[^\s<({]+\s)+(?!new|delete)/, "");
  return last.replace(/\boperator$/, /\boperator\s?(?:\(\)|[^\w\s(]+)/.exec(demangled)?.[0] ?? "operator");
}

export class FunctionPicker {
  readonly #field = byId<HTMLInputElement>("function");
  readonly #list: SearchList;
  #functions: readonly DefinedFunction[] = [];
  #current = "";
  #demangle = (name: string) => name;

  constructor(onChoose: (name: string) => void) {
    this.#list = new SearchList(this.#field, byId("functions"), {
      find: (query) => this.#find(query),
      entryOf: (name) => this.#entryOf(name),
      current: () => this.#current,
      onChoose: (name) => {
        this.#current = name;
        onChoose(name);
      },
    });
  }

  show(functions: readonly DefinedFunction[], current: string, demangle: (name: string) => string): void {
    this.#demangle = demangle;
    this.#functions = functions;
    this.#current = current;
    this.#field.disabled = functions.length === 0;
    this.#list.refresh();
  }

  /** Long names of a library start alike, so what tells them apart leads, and the whole name stands below. */
  #entryOf(value: string): Entry {
    const whole = this.#demangle(value);
    return whole === value || whole.length <= longestLabel
      ? { value, label: whole }
      : { value, label: bareName(whole), detail: whole };
  }

  /** A name that is the query comes before one that ends with it, and that before one that only has its words. */
  #find(query: string): string[] {
    const names = ownFirst(this.#functions).map(({ name }) => name);
    const words = query.toLowerCase().split(/\s+/);
    const rankOf = (symbol: string) => {
      const whole = this.#demangle(symbol);
      const bare = whole === symbol ? symbol : bareName(whole);
      const text = `${whole} ${bare} ${symbol}`.toLowerCase();
      const tests = [
        [symbol, whole].includes(query.replace(/^@/, "")),
        bare === query,
        bare.endsWith(`::${query}`),
        words.every((word) => text.includes(word)),
      ];
      return tests.indexOf(true);
    };
    const ranked = query
      ? names.map((name) => ({ name, rank: rankOf(name) })).filter(({ rank }) => rank >= 0)
      : undefined;
    return ranked?.sort((left, right) => left.rank - right.rank).map(({ name }) => name) ?? names;
  }
}
