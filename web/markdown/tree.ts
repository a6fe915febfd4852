// HTML as a tree, in the shape of hast. A plugin's output can have no style sheet, since site generators compile it as
// a template, so the renderer's classes become inline styles here.
import { codeStyle } from "passlens/render";

export interface Element {
  type: "element";
  tagName: string;
  properties: Record<string, string>;
  children: Node[];
}
export type Node = Element | { type: "text"; value: string };

export function node(
  tagName: string,
  properties: Element["properties"],
  ...content: (Node | string | (Node | string)[])[]
) {
  const children = content.flat().map((child) => (typeof child === "string" ? { type: "text", value: child } : child));
  return { type: "element", tagName, properties, children } as Element;
}

/** Each of `codeStyle`'s selectors is a chain of descendants, and each link is a tag or some classes. */
const rules = codeStyle.split("\n").flatMap((rule) => {
  const [selectors, declarations] = rule.split(/[{}]/);
  return selectors.split(",").map((selector) => {
    return { chain: selector.split(" ").map((link) => link.match(/\.?[-\w]+/g) ?? []), declarations };
  });
});

/** `path` has the tag and the classes of an element's ancestors, and last its own. */
function styleOf(path: readonly string[][]): string {
  const fits = (link: string[], names: string[]) => link.every((name) => names.includes(name));
  const matching = rules.filter(({ chain }) => {
    let matched = 0;
    for (const names of path.slice(0, -1)) {
      matched += Number(matched < chain.length - 1 && fits(chain[matched], names));
    }
    return matched === chain.length - 1 && fits(chain[matched], path[path.length - 1]);
  });
  return matching.map(({ declarations }) => declarations).join(";");
}

/** Reads markup of our own renderer, in which all of a user's text is escaped by number. */
export function styledTree(markup: string): Node[] {
  const open = [node("", {})];
  const path: string[][] = [];
  for (const [, closes, tag, attributes, text] of markup.matchAll(/<(\/?)(\w+)([^>]*)>|([^<]+)/g)) {
    const { children } = open[open.length - 1];
    if (text) {
      children.push({ type: "text", value: text.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code)) });
    } else if (!closes) {
      const pairs = [...attributes.matchAll(/([-\w]+)="([^"]*)"/g)].map(([, name, value]) => [name, value]);
      const { class: classes = "", ...rest } = Object.fromEntries(pairs.filter(([name]) => !name.startsWith("data-")));
      path.push([tag, ...classes.split(" ").map((name: string) => `.${name}`)]);
      const style = [styleOf(path), rest.style].filter(Boolean).join(";");
      const child = node(tag, style ? { ...rest, style } : rest);
      children.push(child);
      open.push(child);
    }
    if (closes || attributes?.endsWith("/")) {
      open.pop();
      path.pop();
    }
  }
  return open[0].children;
}

/** Braces are escaped for the template languages that read a page after Markdown, and the result is one line. */
function escapeText(text: string): string {
  return text.replace(/[&<>"{}\n\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function toHtml(tree: Node): string {
  if (tree.type === "text") {
    return escapeText(tree.value);
  }
  const attributes = Object.entries(tree.properties).map(([name, value]) =>
    name === "v-pre" ? ` ${name}` : ` ${name}="${escapeText(value)}"`,
  );
  return `<${tree.tagName}${attributes.join("")}>${tree.children.map(toHtml).join("")}</${tree.tagName}>`;
}
