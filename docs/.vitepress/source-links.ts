// The pages link to files of the repository, and the site may have no repository beside it. So each such file is
// published as plain text, and a folder as its files one after another.
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { MarkdownRenderer } from "vitepress";

const root = fileURLToPath(new URL("../..", import.meta.url));
const linked = new Set<string>();

export function linkToSources(markdown: MarkdownRenderer): void {
  markdown.core.ruler.push("source-links", ({ tokens, env }) => {
    for (const link of tokens.flatMap(({ children }) => children ?? []).filter(({ type }) => type === "link_open")) {
      const [, path] = /^\.\.\/([^#]+?)\/?(?:#|$)/.exec(link.attrGet("href") ?? "") ?? [];
      if (path) {
        if (!existsSync(join(root, path))) {
          throw new Error(`${env.relativePath} links to ${path}, which does not exist`);
        }
        linked.add(path);
        link.attrSet("href", `./source/${path}.txt`);
        link.attrSet("target", "_self");
      }
    }
  });
}

function textOf(path: string): string {
  if (!statSync(join(root, path)).isDirectory()) {
    return readFileSync(join(root, path), "utf8");
  }
  return readdirSync(join(root, path))
    .map((name) => `==> ${path}/${name} <==\n${textOf(`${path}/${name}`)}`)
    .join("\n");
}

export function publishSources(folder: string): void {
  copyFileSync(join(root, "web/playground/icon.svg"), join(folder, "icon.svg"));
  for (const path of linked) {
    const copy = join(folder, "source", `${path}.txt`);
    mkdirSync(dirname(copy), { recursive: true });
    // The byte order mark tells a browser the encoding where the server does not.
    writeFileSync(copy, `\ufeff${textOf(path)}`);
  }
}
