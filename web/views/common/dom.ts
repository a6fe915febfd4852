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

/** Setting even the same text would have it laid out again. */
export function setText(target: Element, text: string): void {
  if (target.textContent !== text) {
    target.textContent = text;
  }
}

const numbers = new Intl.NumberFormat("en");

export function countOf(count: number, noun: string): string {
  return `${numbers.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** A button that shows a sign, and says what it does to those who point at it or cannot see it. */
export function signButton(sign: string, label: string, onclick: () => void): HTMLButtonElement {
  return button(sign, onclick, { className: "sign", ariaLabel: label, title: label });
}

export function labelled(text: string, control: HTMLElement): HTMLLabelElement {
  const isBox = control instanceof HTMLInputElement && control.type === "checkbox";
  return element("label", {}, ...(isBox ? [control, text] : [text, control]));
}

export function checkbox(onChange: (isChecked: boolean) => void): HTMLInputElement {
  const box = element("input", { type: "checkbox", onchange: () => onChange(box.checked) });
  return box;
}

export function toolbar(...children: (Node | string)[]): HTMLElement {
  return element("div", { className: "tools" }, ...children);
}

/** The first cell of each row heads it. */
export function table(headings: readonly string[], rows: readonly (readonly string[])[]): HTMLTableElement {
  const head = element("tr", {}, ...headings.map((text) => element("th", { scope: "col" }, text)));
  const body = rows.map(([first, ...rest]) =>
    element("tr", {}, element("th", { scope: "row" }, first), ...rest.map((text) => element("td", {}, text))),
  );
  return element("table", {}, element("thead", {}, head), element("tbody", {}, ...body));
}

/** With a true minus sign, and nothing for zero. */
export function signed(difference: number): string {
  return difference === 0 ? "" : `${difference > 0 ? "+" : "−"}${numbers.format(Math.abs(difference))}`;
}

/** A name that browsers write as it is. In any other they replace some characters, each in its own way. */
export function safeFileName(name: string): string {
  const plain = name.replace(/[\p{C}"*/:<>?\\|~%]+|\s{2,}|[^\S ]/gu, "_");
  return [...plain]
    .slice(-80)
    .join("")
    .replace(/^[. ]+/, "")
    .replace(/^(?=(?:con|prn|aux|nul|com\d|lpt\d)\.)/i, "_");
}

export function download(name: string, content: string, type = "text/plain"): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  element("a", { href, download: safeFileName(name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A button that copies, and says for a moment whether that worked. */
export function copyButton(label: string, text: () => string, properties: Properties<"button"> = {}) {
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text());
      result.textContent = "Copied";
    } catch {
      result.textContent = "The browser refused";
    }
    setTimeout(() => result.replaceChildren(label), 1500);
  };
  const result = button(label, copy, properties);
  return result;
}

/** Lets the browser handle input and paint, between two long pieces of work. */
export function breathe(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}
