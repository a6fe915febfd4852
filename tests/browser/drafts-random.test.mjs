// Seeded sequences of what people do with several tabs, against a model of the promise: a text that was typed stays
// under Your work until it is deleted, or edited further by someone whose it is. PASSLENS_SEEDS=N tries N sequences.
import assert from "node:assert/strict";
import { randomSource } from "../generate/tangled.mjs";
import { pageTests } from "./page-tests.mjs";
import { act, linkTo, openExample, openFile } from "./site.mjs";
import {
  accessDatabase,
  clickView,
  deleteDraft,
  draftIds,
  draftTexts,
  duplicateTab,
  narrow,
  openTab,
  shownText,
  textOf,
  type,
} from "./stored-work.mjs";

const { site, pageTest } = await pageTests();
const [seedCount, stepCount, mostTabs] = [Number(process.env.PASSLENS_SEEDS ?? 2), 30, 3];

class Tab {
  /** The text at each entry of its history, or null at another page. */
  entries = [];
  place = -1;
  /** The texts that were typed here, and what each was then edited into here. */
  typed = new Set();
  successors = new Map();

  constructor(page) {
    this.page = page;
  }

  get text() {
    return this.entries[this.place];
  }

  push(text) {
    this.entries.splice(++this.place, Number.POSITIVE_INFINITY, text);
  }

  async look() {
    this.entries[this.place] = await shownText(this.page);
  }

  /** An entry shows its own text, or what this same tab has made of it since. */
  async checkEntry() {
    if (this.text !== null) {
      const allowed = new Set([this.text]);
      for (const text of allowed) {
        for (const next of this.successors.get(text) ?? []) {
          allowed.add(next);
        }
      }
      await this.look();
      assert.ok(allowed.has(this.text), `the tab shows\n${this.text}\nand not\n${[...allowed][0]}`);
    }
  }
}

class Model {
  tabs = [];
  owed = new Set();
  /** All that may be stored. */
  typed = new Set();
  #count = 1000;

  constructor(context, pick) {
    this.context = context;
    this.pick = pick;
  }

  freshText() {
    return textOf(++this.#count);
  }

  async adopt(page) {
    const tab = new Tab(page);
    tab.push(await shownText(page));
    this.tabs.push(tab);
    return tab;
  }

  noteTyped(tab, text) {
    for (const set of [this.owed, this.typed, tab.typed]) {
      set.add(text);
    }
    tab.entries[tab.place] = text;
  }

  async edit(tab) {
    const adds = this.pick([true, false]);
    const [old, text] = [tab.text, adds ? `${tab.text}; ${++this.#count}\n` : this.freshText()];
    const isAuthorLooking = this.tabs.some((other) => other !== tab && other.text === old && other.typed.has(old));
    if (tab.typed.has(old) || (adds && !isAuthorLooking)) {
      this.owed.delete(old);
    }
    tab.successors.set(old, [...(tab.successors.get(old) ?? []), text]);
    this.noteTyped(tab, text);
    await type(tab.page, text);
  }

  async delete(tab) {
    this.owed.delete(tab.text);
    await deleteDraft(tab.page);
    await tab.look();
  }

  async reload(tab) {
    await act(tab.page, tab.page.reload());
    await tab.checkEntry();
  }

  async close(tab) {
    await tab.page.close();
    this.tabs.splice(this.tabs.indexOf(tab), 1);
  }

  async travel(tab, distance) {
    tab.place += distance;
    const going = distance < 0 ? tab.page.goBack() : tab.page.goForward();
    await (tab.text === null ? going : act(tab.page, going));
    await tab.checkEntry();
  }

  /** Each is absent where it cannot be done. */
  actionsOn(tab) {
    const { page } = tab;
    const openAnother = async () => this.adopt(await openTab(this.context, site.address));
    const duplicate = async () => {
      const copy = await this.adopt(await duplicateTab(page));
      assert.equal(copy.text, tab.text);
      return copy;
    };
    const anywhere = {
      "open a tab": openAnother,
      back: tab.place > 0 && (() => this.travel(tab, -1)),
      forward: tab.place < tab.entries.length - 1 && (() => this.travel(tab, 1)),
      close: this.tabs.length > 1 && (() => this.close(tab)),
    };
    const inPlayground = {
      edit: () => this.edit(tab),
      "edit again": () => this.edit(tab),
      "edit and reload at once": () => this.edit(tab).then(() => this.reload(tab)),
      "edit and close at once": anywhere.close && (() => this.edit(tab).then(anywhere.close)),
      reload: () => this.reload(tab),
      duplicate,
      // Two tabs on one draft are what is dangerous, and chance alone seldom brings them about.
      "edit, and edit in a new tab": () =>
        this.edit(tab)
          .then(openAnother)
          .then((other) => this.edit(other)),
      "edit, and edit in a duplicate": () =>
        this.edit(tab)
          .then(duplicate)
          .then((other) => this.edit(other)),
      "edit, duplicate, edit, and delete in the duplicate": async () => {
        const other = await this.edit(tab).then(duplicate);
        await this.edit(tab);
        await this.delete(other);
      },
      "click a view": () => clickView(page, this.pick(["Changes", "Graph"])),
      "choose an example": () => openExample(page, this.pick(["sum", "peel"])).then(() => tab.look()),
      "choose a draft": async () => {
        await openExample(page, this.pick([...(await draftIds(page)), "sum"]));
        await tab.look();
      },
      "open a file": async () => {
        this.noteTyped(tab, this.freshText());
        await openFile(page, "opened.ll", tab.text);
      },
      "follow a link": async () => {
        tab.push(this.freshText());
        await act(page, page.goto(site.address + linkTo({ source: tab.text })));
        await tab.checkEntry();
      },
      "go to another page": async () => {
        tab.push(null);
        await page.goto(`${site.address}embed/`);
      },
      delete: this.typed.has(tab.text) && (() => this.delete(tab)),
    };
    return Object.entries({ ...anywhere, ...(tab.text !== null && inPlayground) }).filter(([, action]) => action);
  }

  /** Looks into storage, which unlike a new tab changes nothing. The last write may take a moment. */
  async checkStorage() {
    const [{ page }] = this.tabs;
    let lost;
    for (let tries = 0; tries < 100 && lost?.length !== 0; tries++) {
      await page.waitForTimeout(tries && 50);
      const loose = await page.evaluate(() => Object.values(localStorage).map((text) => JSON.parse(text).state.source));
      const stored = [...loose, ...Object.values((await page.evaluate(accessDatabase)).texts)];
      lost = [...this.owed].filter((text) => !stored.includes(text));
    }
    assert.deepEqual(lost, [], "typed text is lost");
  }

  async checkDrafts() {
    const texts = await draftTexts(this.context, site.address);
    assert.deepEqual(
      [...this.owed].filter((text) => !texts.includes(text)),
      [],
      "typed text is lost",
    );
    assert.deepEqual(
      texts.filter((text) => !this.typed.has(text)),
      [],
      "what nobody typed is stored",
    );
  }
}

for (let seed = 1; seed <= seedCount; seed++) {
  pageTest(`no typed text is lost in the random sequence ${seed}`, narrow, async (page) => {
    const model = new Model(page.context(), randomSource(seed).pick);
    const log = [];
    await model.adopt(page);
    try {
      for (let step = 1; step <= stepCount; step++) {
        const tab = model.pick(model.tabs);
        const [name, action] = model.pick(model.actionsOn(tab));
        log.push(`tab ${model.tabs.indexOf(tab)}: ${name}`);
        await action();
        if (model.tabs.length > mostTabs) {
          await model.close(model.pick(model.tabs));
        }
        await model.checkStorage();
      }
      await Promise.all(model.tabs.map((tab) => tab.page.close()));
      assert.ok(model.owed.size > 0);
      await model.checkDrafts();
    } catch (error) {
      throw new Error(`after\n${log.join("\n")}`, { cause: error });
    }
  });
}
