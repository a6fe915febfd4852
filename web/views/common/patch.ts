// Most edits leave most rows as they were, but for the numbers that link them to the input. A row that is kept costs the
// browser no style, layout or paint.

const linkNumbers = / data-(?:line|serial)="(\d+)"/g;
const drawn = new WeakMap<Element, readonly string[]>();

function looksAlike(first: string, second: string): boolean {
  return first === second || first.replace(linkNumbers, "") === second.replace(linkNumbers, "");
}

function renumber(root: Element, markup: string): void {
  const numbers = markup.matchAll(linkNumbers);
  for (const part of [root, ...root.querySelectorAll("[data-line],[data-serial]")]) {
    for (const name of part.getAttributeNames().filter((name) => name === "data-line" || name === "data-serial")) {
      part.setAttribute(name, numbers.next().value?.[1] ?? "0");
    }
  }
}

/** Each markup is that of one child. Only those between the first and the last that look different are made anew. */
export function patchChildren(parent: Element, markups: readonly string[]): void {
  const old = drawn.get(parent) ?? [];
  const children = [...parent.children];
  const shorter = Math.min(old.length, markups.length);
  const keeps = (oldIndex: number, index: number) => {
    const isKept = looksAlike(old[oldIndex], markups[index]);
    if (isKept && old[oldIndex] !== markups[index]) {
      renumber(children[oldIndex], markups[index]);
    }
    return isKept;
  };
  let [head, tail] = [0, 0];
  while (head < shorter && keeps(head, head)) {
    head++;
  }
  while (head + tail < shorter && keeps(old.length - 1 - tail, markups.length - 1 - tail)) {
    tail++;
  }
  for (const child of children.slice(head, old.length - tail)) {
    child.remove();
  }
  const middle = markups.slice(head, markups.length - tail).join("");
  if (middle) {
    head > 0
      ? children[head - 1].insertAdjacentHTML("afterend", middle)
      : parent.insertAdjacentHTML("afterbegin", middle);
  }
  drawn.set(parent, markups);
}
