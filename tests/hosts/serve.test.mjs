import assert from "node:assert/strict";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { basename, dirname } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { assembly, launchChromium, press, settled } from "../browser/site.mjs";
import { draftIds } from "../browser/stored-work.mjs";
import { cliPath, scratchFile, scratchPath, tryTool } from "../support/index.mjs";
import { startServing } from "../support/serve.mjs";

const returning = (value) => `define i32 @answer() {\n  ret i32 ${value}\n}\n`;
const serve = (context, ...args) => startServing(context, process.execPath, [cliPath, "serve", "--port", "0", ...args]);

/** Sends the path as it is written, which fetch would not. */
async function statusOf(address, path, headers = {}) {
  const [response] = await once(get(address, { path, headers }), "response");
  response.destroy();
  return response.statusCode;
}

test("serve gives the site and its one file, to this machine's names alone", async (context) => {
  const [file, neighbour] = [scratchFile("in.ll", returning(1)), scratchFile("other.ll", returning(2))];
  const address = await serve(context, file);
  assert.match(await (await fetch(address)).text(), /<title>Passlens/);
  assert.equal(await statusOf(address, "/followed-file", { host: `localhost:${new URL(address).port}` }), 200);
  for (const path of ["/../cli/main.js", "/..%2fcli%2fmain.js", "/%zz", "/%00", neighbour, `/${basename(neighbour)}`]) {
    assert.equal(await statusOf(address, path), 404, path);
  }
  for (const host of ["other.test", "localhost.other.test", "127.0.0.1.other.test:80"]) {
    assert.equal(await statusOf(address, "/followed-file", { host }), 403, host);
    assert.equal(await statusOf(address, "/", { host }), 403, host);
  }
  assert.equal((await fetch(address, { method: "PUT" })).status, 405);
  assert.equal(await statusOf(await serve(context), "/followed-file"), 404);
});

test("serve says what it cannot do", async (context) => {
  const file = scratchFile("in.ll", returning(1));
  for (const [args, message] of [
    [["--port", new URL(await serve(context)).port], /cannot listen on port/],
    [[scratchPath("absent.ll")], /cannot read .*no such file/],
    [[dirname(file)], /not a regular file/],
    [[scratchFile("in.o", Buffer.from("7f454c4602010100", "hex"))], /not text/],
    [[file, file], /follows one file/],
  ]) {
    const { status, stderr } = tryTool(process.execPath, [cliPath, "serve", ...args], { timeout: 30_000 });
    assert.equal(status, 2, stderr);
    assert.match(stderr, message);
  }
});

test("a page that does not read is owed only the latest text", { timeout: 60_000 }, async (context) => {
  // This is more than the sockets hold between them.
  const padded = (value) => `${returning(value)};${"-".repeat(24 << 20)}\n`;
  const file = scratchFile("in.ll", padded(0));
  const address = await serve(context, file);
  const follow = async () => (await once(get(address, { path: "/followed-file" }), "response"))[0];
  const eventsOf = (response) => createInterface(response)[Symbol.asyncIterator]();
  /** The values that are sent, up to this one. */
  async function readUntil(events, last) {
    const values = [];
    while (values.at(-1) !== last) {
      values.push(...(/ret i32 (\d+)/.exec((await events.next()).value)?.slice(1) ?? []).map(Number));
    }
    return values;
  }
  const [stalled, prompt] = [await follow(), await follow()];
  const promptEvents = eventsOf(prompt);
  for (let save = 1; save <= 10; save++) {
    renameSync(scratchFile("saved.ll", returning(save)), file);
    await readUntil(promptEvents, save);
  }
  assert.deepEqual(await readUntil(eventsOf(stalled), 10), [0, 10]);
  stalled.destroy();
  prompt.destroy();
});

test("serve opens a browser from a terminal", { timeout: 60_000 }, async (context) => {
  const opened = scratchPath("opened");
  const browser = scratchFile("browser", `#!/bin/sh\nprintf %s "$1" >${opened}.part && mv ${opened}.part ${opened}\n`);
  chmodSync(browser, 0o755);
  const env = { ...process.env, BROWSER: browser, NODE: process.execPath, CLI: cliPath };
  const args = ["-qc", 'exec "$NODE" "$CLI" serve --port 0', "/dev/null"];
  const address = await startServing(context, "script", args, { env, stdio: ["pipe", "pipe", "ignore"] });
  while (!existsSync(opened)) {
    await setTimeout(50, undefined, { signal: context.signal });
  }
  assert.equal(readFileSync(opened, "utf8"), address);
});

test("the page follows C with its header, and C++ with its source beside the IR", async (context) => {
  const header = scratchFile("value.h", "#define VALUE 1111\n");
  const browser = await launchChromium();
  context.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  const source = `#include "${basename(header)}"\nint answer(void) { return VALUE + MORE; }\n`;
  await page.goto(await serve(context, scratchFile("in.c", source), "-DMORE=1"));
  await assembly(page).getByText("1112").waitFor();
  writeFileSync(header, "#define VALUE 2222\n");
  await assembly(page).getByText("2223").waitFor();
  await page.goto(await serve(context, scratchFile("in.cpp", source), "-DMORE=2", "--target", "aarch64"));
  await assembly(page, "aarch64").getByText("2224").waitFor();
  assert.match(await page.getByRole("group", { name: "Source", exact: true }).innerText(), /VALUE \+ MORE/);
});

test("the page follows the file through writes, renames and removal, and keeps its view", async (context) => {
  const file = scratchFile("in.ll", returning(1111));
  const browser = await launchChromium();
  context.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  const shows = (value) => assembly(page).getByText(String(value)).waitFor();
  await page.goto(await serve(context, file));
  await shows(1111);
  await settled(page);
  assert.equal(await page.locator("#file-name").inputValue(), basename(file));
  await press(page, "Changes");
  writeFileSync(file, returning(2222));
  await shows(2222);
  renameSync(scratchFile("saved.ll", Buffer.from(`\ufeff${returning(3333)}`, "utf16le")), file);
  await shows(3333);
  rmSync(file);
  await page.getByText("no such file").waitFor();
  writeFileSync(file, returning(4444));
  await shows(4444);
  assert.equal(await page.locator("#warnings").textContent(), "");
  assert.equal(await page.getByRole("button", { name: "Changes", exact: true }).getAttribute("aria-pressed"), "true");
  assert.deepEqual(await draftIds(page), []);
});
