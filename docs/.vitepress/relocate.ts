// VitePress fixes a site's path when it builds, and ours must work under any. So it builds for a placeholder, which
// becomes a relative path in pages and is looked up by scripts when they run. Both rest on all pages sharing a folder.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseAst } from "vite";

export const placeholderBase = "/passlens-manual-base/";

// VitePress decodes a page's path before it takes the base off.
const actualBase = 'decodeURIComponent(new URL(".",globalThis.location.href).pathname)';
const lookUp = `.replaceAll(${JSON.stringify(placeholderBase)},()=>${actualBase})`;

/** VitePress keeps its theme under the first key, which no setting changes everywhere. The playground's is the second. */
const themeKeys = ["vitepress-theme-appearance", "passlens:theme"] as const;

interface SyntaxNode {
  type?: string;
  start: number;
  end: number;
}

/** The outermost string and template literals that hold the placeholder, in the order of the text. */
function literalsWithBase(script: string): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  const pending: object[] = [parseAst(script)];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const node = next as SyntaxNode;
    if (node.type !== "Literal" && node.type !== "TemplateLiteral") {
      pending.push(...Object.values(node).filter((child) => child && typeof child === "object"));
    } else if (script.slice(node.start, node.end).includes(placeholderBase)) {
      found.push(node);
    }
  }
  return found.sort((left, right) => left.start - right.start);
}

function relocateScript(script: string): string {
  // A call binds tighter than any operator, so it needs no parentheses.
  return literalsWithBase(script).reduceRight((text, { end }) => text.slice(0, end) + lookUp + text.slice(end), script);
}

export function relocate(folder: string): void {
  // A host shows this page under the missing address, where no relative path holds.
  rmSync(join(folder, "404.html"));
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    const path = join(folder, name);
    const built = /\.(html|js|css)$/.test(name) ? readFileSync(path, "utf8") : "";
    const text = built.replaceAll(...themeKeys);
    if (text !== built || text.includes(placeholderBase)) {
      const relative = name.endsWith(".css") ? "../" : "./";
      writeFileSync(path, name.endsWith(".js") ? relocateScript(text) : text.replaceAll(placeholderBase, relative));
    }
  }
}
