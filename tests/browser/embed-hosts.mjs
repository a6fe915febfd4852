// Plain servers: one has the site, and another has an author's pages, under the policy that the manual gives.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { serveFolder } from "../support/file-server.mjs";
import { root, scratchPath } from "../support/tools.mjs";

export async function startHosts() {
  const site = await serveFolder(join(root, "dist/site"), { "access-control-allow-origin": "*" });
  const [, documented] = /^Content-Security-Policy:([^`]*)/m.exec(
    readFileSync(join(root, "docs/embedding.md"), "utf8"),
  );
  const { origin } = new URL(site.address);
  const policy = documented.replaceAll("https://passlens.example", origin).replace(/\s+/g, " ").trim();
  const folder = scratchPath("pages");
  mkdirSync(folder);
  const pages = await serveFolder(folder, { "content-security-policy": policy });
  const scriptless = await serveFolder(folder, { "content-security-policy": "script-src 'none'" });
  const script = `${site.address}embed/passlens-embed.js`;
  let count = 0;
  /** Gives the file's address. */
  const publish = (name, content) => {
    writeFileSync(join(folder, name), content);
    return pages.address + name;
  };
  return {
    site: site.address,
    script,
    publish,
    /** The same page on a host that allows no scripts. */
    withoutScripts: (address) => address.replace(pages.address, scriptless.address),
    page: (body) =>
      publish(
        `page-${count++}.html`,
        `<!doctype html><html lang="en"><meta charset="utf-8"><title>A page</title><link rel="icon" href="data:,">
         <meta name="viewport" content="width=device-width"><script type="module" src="${script}"></script>${body}`,
      ),
    close() {
      site.close();
      pages.close();
      scriptless.close();
    },
  };
}

export const view = (source, attributes = "") =>
  `<passlens-view ${attributes}>\n${source.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</passlens-view>`;
