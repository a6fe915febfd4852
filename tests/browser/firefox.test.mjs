// Playwright cannot drive a stock Firefox, so the page checks itself and reports to a server.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { on, once } from "node:events";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { load } from "passlens";
import { example } from "../markdown/samples.mjs";
import { serveFolder } from "../support/file-server.mjs";
import { findTool, root, scratchPath } from "../support/tools.mjs";
import { startHosts, view } from "./embed-hosts.mjs";

/** Runs in the page, under the documented policy. */
async function inspectEmbed() {
  await customElements.whenDefined("passlens-view");
  const embed = document.querySelector("passlens-view");
  const { assembly, diagnostics } = await embed.load();
  const inside = (selector) => embed.shadowRoot.querySelector(selector);
  document.body.style.color = "white";
  await until(() => inside('[data-theme="dark"]'));
  inside(".view .plain:last-child").click();
  const editor = await until(() => inside("iframe")?.contentDocument?.querySelector(".view-line")?.textContent);
  return { assembly, diagnostics, editor, graph: inside(".cfg").textContent, link: inside("a").href };
}

/** Runs in a page of the site's origin, so that it can see into the playground's frame. */
async function inspectPlayground(link) {
  const frame = Object.assign(document.createElement("iframe"), { src: link, width: 1280, height: 720 });
  document.body.append(frame);
  const inside = (selector) => frame.contentDocument?.querySelector(selector);
  const textOf = (selector) => until(() => inside("main[aria-busy=false]") && inside(selector)?.textContent);
  const press = (label) =>
    [...frame.contentDocument.querySelectorAll("button")].find(({ textContent }) => textContent === label).click();
  const report = { linked: await textOf(".assembly-view .page") };
  await textOf(".view-line");
  press("New");
  await textOf("#note-title");
  inside("#editor textarea").focus();
  const pasted = new frame.contentWindow.ClipboardEvent("paste", {
    bubbles: true,
    dataType: "text/plain",
    data: "define i32 @f() {\n  ret i32 4242\n}",
  });
  inside("#editor textarea").dispatchEvent(pasted);
  report.typed = await until(() => /4242/.exec(inside(".assembly-view .page").textContent)?.[0]);
  press("Examples");
  inside(".card[value=gcd]").click();
  report.example = await until(() => /phi/.exec(inside("#inspector .cfg").textContent)?.[0]);
  press("Registers");
  report.registers = await textOf(".registers-view .tools");
  press("Run");
  (await until(() => inside(".run-view .primary:not(:empty)"))).click();
  report.run = await textOf(".run-result");
  press("All targets");
  report.targetCount = await until(
    () => inside("main[aria-busy=false]") && inside("#output").querySelectorAll(".page").length,
  );
  const lineHeight = () => inside(".assembly-view .line").getBoundingClientRect().height;
  const usual = lineHeight();
  press("Present");
  return { ...report, enlargement: (lineHeight() / usual).toFixed(1) };
}

async function until(find) {
  for (const start = Date.now(); !find(); ) {
    if (Date.now() - start > 60e3) {
      throw new Error(`this never came true: ${find}`);
    }
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return find();
}

function startFirefox(address) {
  const profile = scratchPath("firefox");
  mkdirSync(profile);
  // With no name to resolve, the browser's own services reach nothing.
  const preferences = { "network.dns.disabled": true, "network.proxy.type": 0, "browser.aboutwelcome.enabled": false };
  const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  writeFileSync(join(profile, "user.js"), lines.join(""));
  const args = ["--headless", "--no-remote", "--profile", profile, address];
  return spawn(findTool("firefox-esr"), args, { stdio: "ignore", env: { ...process.env, HOME: profile } });
}

test("in Firefox, an embed from a second origin compiles and edits, and the playground's main paths work", {
  timeout: 180e3,
}, async (t) => {
  const [hosts, collector] = [await startHosts(), createServer({ maxHeaderSize: 1 << 20 })];
  await once(collector.listen(0, "127.0.0.1"), "listening");
  // A policy does not govern where a page goes, so the report is an address.
  const reportTo = `http://127.0.0.1:${collector.address().port}/?`;
  const run = (call) => `${until}; ${call}.catch((error) => ({ error: String(error) }))
    .then((report) => location.assign("${reportTo}" + encodeURIComponent(JSON.stringify(report))));`;
  const nextReport = async () => {
    for await (const [{ url }, response] of on(collector, "request", { signal: t.signal })) {
      if (url.startsWith("/?")) {
        return { report: JSON.parse(decodeURIComponent(url.slice(2))), response };
      }
      response.end();
    }
  };
  hosts.publish("inspect.js", run(`(${inspectEmbed})()`));
  const source = example("peel");
  const body = `${view(source, 'target="aarch64" passes="loop-peel"')}<script type="module" src="inspect.js"></script>`;
  const firefox = startFirefox(hosts.page(body));
  const exited = once(firefox, "exit");
  t.after(async () => {
    firefox.kill();
    await exited;
    hosts.close();
    collector.close();
    collector.closeAllConnections();
  });

  const { report, response } = await nextReport();
  const expected = (await load()).trace(source, { target: "aarch64", passes: "loop-peel" }).output;
  assert.deepEqual([report.error, report.diagnostics, report.assembly], [undefined, [], expected]);
  assert.match(report.graph, /commamerged/);
  assert.match(report.editor, /stars/);

  const folder = scratchPath("site");
  mkdirSync(folder);
  symlinkSync(join(root, "dist/site"), join(folder, "site"));
  const link = JSON.stringify(`site/${new URL(report.link).hash}`);
  writeFileSync(
    join(folder, "index.html"),
    `<!doctype html><body><script>${run(`(${inspectPlayground})(${link})`)}</script>`,
  );
  const beside = await serveFolder(folder);
  t.after(() => beside.close());
  response.writeHead(302, { location: beside.address }).end();
  const { error, linked, example: graph, registers, ...others } = (await nextReport()).report;
  assert.deepEqual(
    [error, others],
    [undefined, { typed: "4242", run: "Returned 12", targetCount: 5, enlargement: "1.3" }],
  );
  assert.match(`${linked} ${graph} ${registers}`, /bl +putchar.* phi .*0 spills/s);
});
