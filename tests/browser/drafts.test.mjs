// Typed text is never lost: by tabs, reloads, links, deletions, a new release, or storage that fails.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pageTests } from "./page-tests.mjs";
import {
  act,
  downloaded,
  linkTo,
  openExample,
  openFile,
  openLink,
  pasteSource,
  press,
  settled,
  stateOfLink,
} from "./site.mjs";
import {
  accessDatabase,
  clickView,
  deleteDraft,
  draftIds,
  draftTexts,
  duplicateTab,
  narrow,
  note,
  openTab,
  shownText,
  textOf,
  type,
} from "./stored-work.mjs";

const { site, pageTest } = await pageTests();
const anotherTab = (page, fragment = "") => openTab(page.context(), site.address + fragment);
const drafts = (page) => draftTexts(page.context(), site.address);
const reload = (page) => act(page, page.reload());
const chooseLevel = (page, name) =>
  act(page, page.locator("#presets button", { hasText: name }).dispatchEvent("click"));
const level = (page) => page.locator('#presets [aria-pressed="true"]').allTextContents();
const sampleOf = (version) => JSON.parse(readFileSync(new URL(`storage-${version}.json`, import.meta.url), "utf8"));

pageTest("a second tab's text does not replace the first's, in Monaco", {}, async (page) => {
  await pasteSource(page, textOf(111));
  await press(page, "-O1");
  const other = await anotherTab(page);
  await pasteSource(other, textOf(222));
  for (const [tab, number] of [
    [page, 111],
    [other, 222],
  ]) {
    await reload(tab);
    assert.match(await tab.locator("#output").innerText(), RegExp(number));
    assert.deepEqual(await level(tab), ["-O1"]);
    assert.equal((await draftIds(tab)).length, 2);
  }
});

pageTest("a later visit goes on with a draft, unless it starts by pasting over it", narrow, async (first) => {
  await type(first, textOf(111));
  await reload(first);
  await type(first, textOf(112));
  await first.close();
  const second = await anotherTab(first);
  await type(second, `${textOf(112)}; more`);
  await second.close();
  assert.deepEqual(await drafts(first), [`${textOf(112)}; more`]);
  await type(await anotherTab(first), textOf(113));
  assert.deepEqual(await drafts(first), [textOf(113), `${textOf(112)}; more`]);
});

for (const adder of ["first", "second"]) {
  pageTest(`what the ${adder} of two tabs adds to a draft outlives its deletion in the other`, narrow, async (page) => {
    await type(page, textOf(111));
    const tabs = [page, await anotherTab(page)];
    const [adding, deleting] = adder === "first" ? tabs : tabs.toReversed();
    await type(adding, `${textOf(111)}; more`);
    await deleteDraft(deleting);
    await adding.close();
    assert.deepEqual(await drafts(page), [`${textOf(111)}; more`]);
  });
}

pageTest("each tab reloads its own link, or its own example and pipeline", narrow, async (page) => {
  const other = await anotherTab(page);
  const long = `${textOf(222)};${"x".repeat(300_000)}`;
  const openings = [
    [(tab) => openLink(tab, linkTo({ source: textOf(111) })), (tab) => openLink(tab, linkTo({ source: long }))],
    [(tab) => openExample(tab, "sum"), (tab) => openExample(tab, "peel")],
  ];
  for (const [openFirst, openSecond] of openings) {
    await openFirst(page);
    await chooseLevel(page, "-O0");
    await openSecond(other);
    await chooseLevel(other, "-O1");
    const texts = [await shownText(page), await shownText(other)];
    await Promise.all([reload(page), reload(other)]);
    assert.deepEqual([await shownText(page), await shownText(other)], texts);
    assert.deepEqual([await level(page), await level(other)], [["-O0"], ["-O1"]]);
  }
  assert.deepEqual(await draftIds(page), []);
});

pageTest(
  "looking at an older or a deleted draft stores nothing, and the page says which it is",
  narrow,
  async (page) => {
    await type(page, textOf(111));
    const older = await anotherTab(page);
    await type(page, textOf(222));
    await older.getByText("Another tab has changed this draft").waitFor();
    const look = async (tab) => {
      const before = await tab.evaluate(accessDatabase);
      await clickView(tab, "Changes");
      await chooseLevel(tab, "-O0");
      await reload(tab);
      await clickView(tab, "Graph");
      assert.deepEqual(await tab.evaluate(accessDatabase), before);
    };
    await look(older);
    assert.equal(await shownText(older), textOf(111));
    await deleteDraft(await anotherTab(page));
    await page.getByText("This draft has been deleted").waitFor();
    await look(page);
    assert.deepEqual(await drafts(page), []);
    await type(page, textOf(333));
    assert.deepEqual(await drafts(page), [textOf(333)]);
  },
);

pageTest("Back and Forward bring each entry's text, and a duplicate has a draft of its own", narrow, async (page) => {
  await type(page, textOf(111));
  await act(page, page.goto(site.address + linkTo({ source: textOf(222) })));
  await type(page, textOf(333));
  await act(page, page.goBack());
  assert.equal(await shownText(page), textOf(111));
  const copy = await duplicateTab(page);
  assert.equal(await shownText(copy), textOf(111));
  await type(copy, textOf(444));
  await act(page, page.goForward());
  assert.equal(await shownText(page), textOf(333));
  assert.deepEqual(await drafts(page), [444, 333, 111].map(textOf));
});

pageTest("a tab that was away gets back its text, though another went on with the draft", narrow, async (page) => {
  await type(page, textOf(111));
  await page.goto(`${site.address}embed/`);
  const other = await anotherTab(page);
  await type(other, `${textOf(111)};`);
  await type(other, textOf(222));
  await act(page, page.goBack());
  assert.equal(await shownText(page), textOf(111));
  assert.deepEqual(await drafts(page), [222, 111].map(textOf));
});

pageTest("the last keystrokes before a reload or a close are kept, in a long text too", narrow, async (first) => {
  let page = first;
  for (const text of [textOf(111), `${textOf(222)}${";\n".repeat(150_000)}`]) {
    // No write can end between these keystrokes and the page's going.
    const typeAndGo = (letters, how) =>
      page.evaluate(
        ([start, keys, goes]) => {
          const area = document.querySelector("#editor textarea");
          for (let count = 0; count <= keys.length; count++) {
            area.value = start + keys.slice(0, count);
            area.dispatchEvent(new Event("input"));
          }
          goes === "reload" ? location.reload() : window.close();
        },
        [text, letters, how],
      );
    page = await duplicateTab(page);
    await Promise.all([page.waitForEvent("load"), typeAndGo(";ab", "reload")]);
    await settled(page);
    assert.ok((await shownText(page)) === `${text};ab`);
    await Promise.all([page.waitForEvent("close"), typeAndGo(";abcd", "close")]);
    page = await anotherTab(first);
    assert.ok((await shownText(page)) === `${text};abcd`);
  }
  assert.equal((await draftIds(page)).length, 2);
});

function asksToPersist() {
  // A blank page has no storage.
  Object.assign(navigator.storage ?? {}, { persist: async () => Object.assign(window, { hasAsked: true }) && true });
}

pageTest(
  "a large file that is opened three times is one draft",
  { ...narrow, prepare: asksToPersist },
  async (page) => {
    const large = `${textOf(111)}${`;${"x".repeat(999)}\n`.repeat(6000)}`;
    assert.ok(!(await page.evaluate(() => window.hasAsked)));
    for (const _ of [1, 2, 3]) {
      await openFile(page, "large.ll", large);
      await openExample(page, "sum");
    }
    assert.ok(await page.evaluate(() => window.hasAsked), "persistence is asked for with the first draft");
    const [id, ...others] = await draftIds(await anotherTab(page));
    assert.deepEqual(others, []);
    assert.ok((await page.evaluate(accessDatabase)).texts[id] === large);
  },
);

function fillLocalStorage() {
  for (let size = 1 << 22; size >= 1; size >>= 1) {
    try {
      localStorage.setItem(`filler ${size}`, "x".repeat(size));
    } catch {}
  }
}

const turnOff = (...names) =>
  `for (const name of ${JSON.stringify(names)}) {
    Object.defineProperty(window, name, { get() { throw new DOMException("denied", "SecurityError"); } });
  }`;

async function limitDatabase(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Storage.overrideQuotaForOrigin", { origin: new URL(site.address).origin, quotaSize: 1 });
}

const brokenStorage = {
  full: fillLocalStorage,
  "turned off": turnOff("localStorage", "sessionStorage", "indexedDB"),
};

for (const [condition, prepare] of Object.entries(brokenStorage)) {
  const options = { ...narrow, prepare, beforeOpening: limitDatabase };
  pageTest(
    `when storage is ${condition}, the page says so, keeps the work, and asks before closing`,
    options,
    async (page) => {
      await type(page, textOf(111));
      await page.getByText("Your work is not saved").waitFor();
      assert.match(await note(page), /not saved/);
      await openLink(page, linkTo({ source: textOf(222) }));
      assert.equal((await downloaded(page, "Download this text")).text, textOf(111));
      await openExample(page, (await draftIds(page))[0]);
      assert.equal(await shownText(page), textOf(111));
      const [dialog] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
      assert.equal(dialog.type(), "beforeunload");
      await dialog.dismiss();
    },
  );
}

for (const name of ["indexedDB", "localStorage", "sessionStorage"]) {
  pageTest(`work is kept without ${name}`, { ...narrow, prepare: turnOff(name) }, async (page) => {
    await type(page, textOf(111));
    await type(await anotherTab(page), textOf(222));
    await reload(page);
    assert.equal(await shownText(page), textOf(111));
    assert.deepEqual(await drafts(page), [222, 111].map(textOf));
    await deleteDraft(page);
    assert.deepEqual(await drafts(page), [textOf(222)]);
    assert.equal(await page.locator("#warning-storage").count(), 0);
  });
}

/** Puts a release's storage in place, from a page of the same origin that is not the playground. */
const storing = (sample) => async (page) => {
  await page.goto(`${site.address}embed/`);
  await page.evaluate((items) => Object.assign(localStorage, items) && undefined, sample.localStorage);
  if (sample.database) {
    await page.evaluate(accessDatabase, sample.database);
  }
};

/** The state that Share would put in a link. */
async function stateOnShow(page) {
  await press(page, "Share");
  const link = await page.locator("#share-link").inputValue();
  await page.keyboard.press("Escape");
  const { fileName, ...state } = stateOfLink(link);
  return { ...state, fileName: await page.locator("#file-name").inputValue() };
}

function statesIn({ localStorage, database = { drafts: [] } }) {
  const states = database.drafts.map(({ id, state }) => [id, { ...state, source: database.texts[id] }]);
  for (const [key, text] of Object.entries(localStorage)) {
    const [, kind, id] = /^passlens:(state|unfinished) (.*)/.exec(key) ?? [];
    if (kind) {
      states.push([id, kind === "state" ? JSON.parse(text) : JSON.parse(text).state]);
    }
  }
  return new Map(states.map(([id, state]) => [id, { rules: "", ...state, run: { input: "", ...state.run } }]));
}

for (const version of ["unversioned", "v1"]) {
  const sample = sampleOf(version);
  pageTest(`what was stored as ${version} opens whole`, { ...narrow, beforeOpening: storing(sample) }, async (page) => {
    const states = statesIn(sample);
    const ids = [...states.keys()].filter((id) => id.startsWith("draft-"));
    assert.ok(ids.length >= 2);
    assert.deepEqual(await stateOnShow(page), states.get(version === "v1" ? ids.at(-1) : "example"));
    assert.deepEqual((await draftIds(page)).sort(), ids.toSorted());
    for (const id of ids) {
      await openExample(page, id);
      assert.deepEqual(await stateOnShow(page), states.get(id));
    }
    assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
    assert.deepEqual(await page.evaluate(() => Object.keys(localStorage)), ["passlens:theme"]);
  });
}

const unversioned = sampleOf("unversioned");

pageTest(
  "a tab of the unversioned release reloads its own, and what it goes on writing replaces nothing",
  { ...narrow, beforeOpening: storing(unversioned) },
  async (page) => {
    await page.evaluate(() => history.replaceState({ slot: "link" }, ""));
    await reload(page);
    assert.equal(await shownText(page), textOf(333));
    const [id] = await draftIds(page);
    const state = statesIn(unversioned).get(id);
    await openExample(page, id);
    await type(page, `${state.source}; new release`);
    await storing({
      localStorage: {
        [`passlens:state ${id}`]: JSON.stringify({ ...state, source: `${state.source}; old release` }),
        "passlens:state draft-damaged": "{",
      },
    })(await page.context().newPage());
    const texts = await drafts(page);
    assert.ok(["new", "old"].every((age) => texts.includes(`${state.source}; ${age} release`)));
    assert.equal(await page.evaluate(() => localStorage.getItem("passlens:state draft-damaged")), "{");
  },
);

const { database } = sampleOf("v1");
const future = { ...database, drafts: database.drafts.map((record) => ({ ...record, version: 2 })) };

pageTest(
  "a draft of a later version is refused by name, and left alone",
  { ...narrow, beforeOpening: storing({ localStorage: {}, database: future }) },
  async (page) => {
    await openExample(page, (await draftIds(page))[0]);
    assert.match(await page.locator("#warning-file").innerText(), /another version/);
    assert.deepEqual(await page.evaluate(accessDatabase), future);
  },
);
