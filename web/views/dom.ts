type Properties<Name extends keyof HTMLElementTagNameMap> = Partial<HTMLElementTagNameMap[Name]>;

/** Makes an element. Children that are strings stay text. */
export function element<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  properties: Properties<Name> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Name] {
  const result = Object.assign(document.createElement(name), properties);
  result.append(...children);
  return result;
}

export function button(label: string, onclick: () => void, properties: Properties<"button"> = {}): HTMLButtonElement {
  return element("button", { type: "button", onclick, ...properties }, label);
}

/** What a view shows in place of its content. */
export function notice(...children: (Node | string)[]): HTMLElement {
  return element("p", { className: "notice" }, ...children);
}

export function countOf(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
