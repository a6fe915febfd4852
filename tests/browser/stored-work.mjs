// What the tests of saved work do to a tab. It is narrow, so its editor is a text area, which is there at once.
import { act, openExample, settled } from "./site.mjs";

export const narrow = { viewport: { width: 590, height: 800 } };

/** A function that its number tells from all others. */
export const textOf = (number) => `define i32 @f(i32 %x) {\n  %y = mul i32 %x, ${number}\n  ret i32 %y\n}\n`;

const editor = (page) => page.locator("#editor textarea");
export const shownText = (page) => editor(page).inputValue();
export const note = (page) => page.locator("#note").innerText();

/** It does not wait for anything to be compiled or saved. */
export async function type(page, text) {
  await page.getByRole("button", { name: "IR", exact: true }).dispatchEvent("click");
  await editor(page).fill(text);
}

export function clickView(page, name) {
  return act(page, page.locator("#views button", { hasText: name }).dispatchEvent("click"));
}

export async function deleteDraft(page) {
  page.once("dialog", (dialog) => dialog.accept());
  await act(page, page.locator("#draft-tools button").dispatchEvent("click"));
}

export async function openTab(context, address) {
  const page = await context.newPage();
  await act(page, page.goto(address));
  return page;
}

/** A tab that a page opens starts with a copy of its sessionStorage, as a duplicate does. */
export async function duplicateTab(page) {
  const [copy] = await Promise.all([
    page.context().waitForEvent("page"),
    page.evaluate(() => Boolean(open(location.pathname))),
  ]);
  await settled(copy);
  return copy;
}

export async function draftIds(page) {
  await act(page, page.locator("#examples").dispatchEvent("click"));
  return page.locator("#gallery").evaluate((gallery) => {
    gallery.close();
    return [...gallery.querySelectorAll('[aria-label="Your work"] button')].map(({ value }) => value);
  });
}

/** The text of each draft, the latest first, as a new tab finds them under Your work. */
export async function draftTexts(context, address) {
  const page = await openTab(context, address);
  const texts = [];
  for (const id of await draftIds(page)) {
    await openExample(page, id);
    texts.push(await shownText(page));
  }
  await page.close();
  return texts;
}

/** Runs in a page. It gives all that the database holds, having first put `content` there. */
export async function accessDatabase(content) {
  const result = (request) =>
    new Promise((resolve, reject) =>
      Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }),
    );
  const opening = indexedDB.open("passlens", 1);
  opening.onupgradeneeded = () => {
    opening.result.createObjectStore("drafts", { keyPath: "id" });
    opening.result.createObjectStore("texts");
  };
  const database = await result(opening);
  const transaction = database.transaction(["drafts", "texts"], "readwrite");
  const [drafts, texts] = ["drafts", "texts"].map((name) => transaction.objectStore(name));
  for (const record of content?.drafts ?? []) {
    drafts.put(record);
    texts.put(content.texts[record.id], record.id);
  }
  const [records, keys, values] = await Promise.all([drafts.getAll(), texts.getAllKeys(), texts.getAll()].map(result));
  database.close();
  return { drafts: records, texts: Object.fromEntries(keys.map((key, index) => [key, values[index]])) };
}
