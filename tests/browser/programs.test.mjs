// Whole programs in the page's Run view.
import assert from "node:assert/strict";
import { pageTests } from "./page-tests.mjs";
import { press } from "./site.mjs";

const { stateTest } = await pageTests();
const running = (source) => ({ source, language: "c", view: "run", run: { isOn: true } });

const summing = `#include <stdio.h>
int main(void) {
  int sum = 0;
  for (int n; scanf("%d", &n) == 1;) sum += n;
  fputs("sum: ", stderr);
  printf("%d\\n", sum);
}`;

stateTest("a program that reads gets a box for its input, and its errors stand out", running(summing), async (page) => {
  const output = page.getByRole("group", { name: "Output" });
  assert.equal(await output.textContent(), "sum: 0\n");
  await page.getByLabel("Standard input").fill("40\n2");
  await press(page, "Run", page.locator(".run-view"));
  assert.equal(await output.textContent(), "sum: 42\n");
  assert.equal(await output.locator(".failure").textContent(), "sum: ");
});

// Copying an array counts as many steps, and takes little time. At -O0 there are few passes to run it again after.
const long = `#include <string.h>
unsigned char from[1 << 16], to[1 << 16];
int main(void) {
  for (int round = 0; round < 110000; ++round) {
    from[5] = round;
    memcpy(to, from, sizeof to);
  }
  return to[5];
}`;
const runningLong = { ...running(long), settings: { level: 0 } };

stateTest("a run that meets the step limit can be given more", runningLong, async (page) => {
  assert.match(await page.locator(".run-view .failure").innerText(), /step limit of 100000000$/);
  assert.equal(await page.getByLabel("Standard input").isVisible(), false);
  await press(page, "Allow ten times as many steps");
  assert.equal(await page.locator(".run-result").innerText(), `Returned ${109999 % 256}`);
});
