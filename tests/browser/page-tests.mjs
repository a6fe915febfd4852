import assert from "node:assert/strict";
import { after, test } from "node:test";
import { linkTo, openExample, openLink, startSite } from "./site.mjs";

/**
 * Gives a file its two kinds of test. A `pageTest` gets a new page. A `stateTest` opens a state, or an example by its
 * id, in one page that such tests share, since loading the editor takes longer than most of them do.
 */
export async function pageTests() {
  const site = await startSite();
  after(() => site.close());
  const check = async ({ page, faults }, body) => {
    await body(page);
    const warnings = page
      .context()
      .pages()
      .map((tab) => tab.locator("#warning-fault").allTextContents());
    assert.deepEqual([...faults.splice(0), ...(await Promise.all(warnings)).flat()], []);
  };
  let shared;
  return {
    site,
    pageTest: (name, options, body) =>
      test(name, async () => {
        const opened = await site.open(options);
        await check(opened, body).finally(() => opened.page.context().close());
      }),
    stateTest: (name, state, body) =>
      test(name, async () => {
        shared ??= await site.open();
        await shared.page.mouse.move(0, 0);
        await (typeof state === "string" ? openExample(shared.page, state) : openLink(shared.page, linkTo(state)));
        await check(shared, body);
      }),
  };
}
