// Every page here has the script from a second origin, and the documented policy.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { load } from "passlens";
import { processors } from "../markdown/processors.mjs";
import { example, fence, hostile, scale } from "../markdown/samples.mjs";
import { startHosts, view } from "./embed-hosts.mjs";
import { cutOff, violations } from "./sight.mjs";
import {
  assembly,
  graph,
  launchChromium,
  phone,
  press,
  settled,
  stateOfLink,
  waitForFrames,
  watchForFaults,
} from "./site.mjs";

const [hosts, browser, compiler] = await Promise.all([startHosts(), launchChromium(), load()]);
after(() => browser.close().then(hosts.close));

const everyPane = 'show="source pipeline cfg changes remarks asm"';
const resultOf = (embed) => embed.evaluate((element) => element.load());
const first = (page) => page.locator("passlens-view").first();
const surfaceOf = (page) => page.locator(".embed").evaluate((frame) => getComputedStyle(frame).backgroundColor);

function embedTest(name, address, body, options = {}) {
  test(name, async () => {
    const context = await browser.newContext({ reducedMotion: "reduce", serviceWorkers: "block", ...options });
    const faults = watchForFaults(context, "http://127.0.0.1:");
    const files = [];
    const nameOf = (url) =>
      url.replace(/.*\//, "").replace(/-[-\w]{8}(?=\.)/, (hash) => (url.includes("/assets/") ? "" : hash));
    context.on("request", (request) => files.push(nameOf(request.url())));
    try {
      const page = await context.newPage();
      await page.goto(address);
      await body(page, { files, faults });
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}

hosts.publish("factor.h", "#define FACTOR (BASE + 45)\n");

embedTest(
  "an embed takes C with its headers and macros, and an expression and its code light each other",
  hosts.page(
    `<passlens-view define="BASE=12300" target="aarch64"
       src="${hosts.publish("scale.c", '#include "factor.h"\nint scale(int x, int y) {\n  return (x * FACTOR) ^ y;\n}\n')}">
     </passlens-view>`,
  ),
  async (page, { files }) => {
    assert.match((await resultOf(first(page))).assembly, /12345/);
    assert.ok(files.includes("passlens-c.wasm"));
    const source = page.getByRole("group", { name: "C", exact: true });
    await source.getByText("*", { exact: true }).hover();
    assert.match((await assembly(page, "aarch64").locator(".lit").allInnerTexts()).join(), /^(?!.*eor).*mul/s);
    await assembly(page, "aarch64").getByText("eor").hover();
    assert.equal((await source.locator(".line .lit").allTextContents()).join(""), "(x * FACTOR) ^ y");
    const link = await page.getByRole("link", { name: "Open in the playground" }).getAttribute("href");
    const { language, define, files: headers } = stateOfLink(link);
    assert.deepEqual([language, define, Object.keys(headers)], ["c", ["BASE=12300"], ["factor.h"]]);
  },
);

const strided =
  "__global__ void f(float *p) {\n  __shared__ float s[64];\n  s[2 * threadIdx.x] = 1;\n  *p = s[0];\n}\n";
const launching = 'show="source launch" arguments="f32[1]"';

for (const [way, body] of [
  ["an embed", view(strided, `language="cuda" ${launching}`)],
  ["a fence", processors.remark(`\`\`\`cuda passlens ${launching}\n${strided}\`\`\`\n`)],
]) {
  embedTest(`${way} shows a kernel's bank conflict and its race`, hosts.page(body), async (page) => {
    await resultOf(first(page));
    const pane = page.getByRole("group", { name: "Launch" });
    assert.match(await pane.innerText(), /line 4: .*data race.*2 rounds, where 1 would do/s);
    await pane.getByRole("img", { name: "32 lanes, with up to 2 words in one bank" }).waitFor();
    assert.equal(/2 rounds, where 1/.test(body), way === "a fence");
  });
}

const deepViews = [
  view(example("split-loops"), 'passes="" registers="6" show="registers remarks"'),
  view(example("split-vector"), 'passes="" show="legalizer"'),
  view(example("fibonacci"), 'show="run pipeline" arguments="10"'),
  view(scale(8), 'show="compare asm" targets="aarch64 armv7" toggles="mul-power" passes="instcombine"'),
];

embedTest(
  "an embed shows every view, fetched only then, and its link opens the same",
  hosts.page(`<main><h1>A lesson</h1><h2>Views</h2>${deepViews.join("")}</main>`),
  async (page, { files }) => {
    const [registers, legalizer, run, compare] = await page.locator("passlens-view").all();
    await resultOf(registers);
    assert.ok(files.includes("part-registers.js") && !files.includes("part-launch.js"));
    assert.match(await registers.locator(".ui").innerText(), /spill.*around loop/s);
    assert.equal(await registers.getByRole("combobox", { name: "Step" }).count(), 0);
    await registers.getByLabel("Register budget").press("End");
    assert.doesNotMatch((await resultOf(registers)).assembly, /\[rsp/);

    await resultOf(legalizer);
    await legalizer.getByRole("button", { name: "Next action" }).click();
    assert.match(await legalizer.locator(".caption").innerText(), /^split vector/);

    await resultOf(run);
    assert.equal(await run.locator(".run-result").innerText(), "Returned 55");
    await run.getByRole("textbox").fill("12");
    await page.keyboard.press("Enter");
    await run.getByText("Returned 144").waitFor();

    await compare.getByRole("checkbox", { name: "mul-power" }).uncheck();
    await resultOf(compare);
    assert.equal(await compare.locator(".difference").innerText(), "Now: without the rule mul-power");
    assert.deepEqual(await compare.locator(".assembly-view h3").allInnerTexts(), ["aarch64", "armv7"]);
    for (const colour of ["black", "white"]) {
      await page.evaluate(
        (color) => Object.assign(document.body.style, { color, background: color === "black" ? "white" : "black" }),
        colour,
      );
      await page
        .locator(`.embed[data-theme="${colour === "black" ? "light" : "dark"}"]`)
        .nth(3)
        .waitFor();
      assert.deepEqual(await violations(page), []);
    }
    await page.goto(await run.getByRole("link").getAttribute("href"));
    await settled(page);
    assert.equal(await page.locator(".run-result").innerText(), "Returned 144");
  },
);

embedTest(
  "three panes clip nothing in a column of 700 pixels, or on a phone",
  hosts.page(`<div style="max-width:700px">${view(example("rotate"))}</div>`),
  async (page) => {
    await resultOf(first(page));
    assert.deepEqual(await cutOff(page.locator(".listing code :not(.comment), .block")), []);
    await page.setViewportSize(phone.viewport);
    await waitForFrames(page, 2);
    assert.deepEqual(await cutOff(page.locator(".assembly-view code, .block")), []);
  },
);

embedTest("an embed shows that it is loading, says so if that fails, and tries again", hosts.page(""), async (page) => {
  const requested = new Promise((resolve) => page.context().route("**/*.wasm", resolve, { times: 1 }));
  await page.evaluate((html) => document.body.insertAdjacentHTML("beforeend", html), view(scale(12345)));
  const route = await requested;
  await page.getByText("Loading the compiler…").waitFor();
  await route.fulfill({ body: "", headers: { "access-control-allow-origin": "*" } });
  await page.locator(".problems", { hasText: "the compiler did not load" }).waitFor();
  await page.getByRole("button", { name: "Try again" }).click();
  await assembly(page).getByText("12345").waitFor();
});

embedTest(
  "an edit that changes the target goes on from a step that the new one lacks, and its link has the edit",
  hosts.page(view(scale(12345), 'step="allocate"')),
  async (page) => {
    const edited = `target triple = "nvptx64"\n${scale(54321)}`;
    await page.getByRole("button", { name: "Edit" }).tap();
    await page.getByRole("textbox").fill(edited);
    assert.equal((await resultOf(first(page))).target, "ptx");
    assert.match(await graph(page).textContent(), /54321/);
    assert.equal(stateOfLink(await page.getByRole("link").getAttribute("href")).source, edited);
  },
  phone,
);

const factors = Array.from({ length: 20 }, (_, index) => 12345 + 2 * index);

embedTest(
  "twenty embeds share one worker and one download, which wait until one comes into view",
  hosts.page(`<div style="height:3000px"></div>${factors.map((factor) => view(scale(factor))).join("")}`),
  async (page, { files }) => {
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 100))));
    assert.deepEqual(files.slice(1), ["passlens-embed.js"]);
    await first(page).scrollIntoViewIfNeeded();
    await assembly(first(page)).getByText("12345").waitFor();
    const results = await page.$$eval("passlens-view", (all) => Promise.all(all.map((element) => element.load())));
    assert.deepEqual(
      results.map((result) => result.assembly),
      factors.map((factor) => compiler.compile(scale(factor), { function: "scale" }).output),
    );
    for (const [index, text] of (await graph(page).allTextContents()).entries()) {
      assert.match(text, new RegExp(`mul i32 %x, ${factors[index]}`));
    }
    assert.equal(await graph(page).count(), 20);
    assert.equal(page.workers().length, 1);
    assert.equal(page.frames().length, 1);
    assert.deepEqual(
      files.filter((name) => name.startsWith("passlens")),
      ["passlens-embed.js", "passlens-worker.js", "passlens.wasm"],
    );
  },
);

const timesThree = "; Mine.\ntimes-three: mul %x, 3 => add (shl %x, 1), %x";

embedTest(
  "the attributes give a level and rules, a rule has its toggle, and a wrong rule is an error",
  hosts.page(
    view(scale(3), `level="s" rules="${timesThree}" playground="/play/"`) + view(scale(8), 'toggles="mul-power"'),
  ),
  async (page) => {
    const expected = compiler.compile(scale(3), { function: "scale", optimizeSize: true, rules: timesThree });
    assert.equal((await resultOf(first(page))).assembly, expected.output);
    assert.match(await graph(first(page)).textContent(), /shl i32 %x, 1/);
    const { rules, settings } = stateOfLink(await first(page).getByRole("link").getAttribute("href"));
    assert.deepEqual([rules, settings.level], [timesThree, "s"]);

    const second = page.locator("passlens-view").last();
    await second.getByLabel("mul-power").uncheck();
    await resultOf(second);
    assert.match(await graph(second).textContent(), /mul i32 %x, 8/);

    await first(page).evaluate((element) => element.setAttribute("rules", "\nsame: mul %x, 3 => %x"));
    assert.equal((await resultOf(first(page))).status, "invalid");
    assert.match(await first(page).locator(".problems").innerText(), /line 2 of the rules, the rule 'same' is wrong/);
  },
);

hosts.publish("peel.ll", example("peel"));

embedTest(
  "toggles, steps, properties and events work, and the link opens the same state",
  hosts.page(
    '<passlens-view src="peel.ll" target="aarch64" passes="sroa,loop-peel" toggles="loop-peel"></passlens-view>',
  ),
  async (page) => {
    const expected = (options) =>
      compiler.compile(example("peel"), { function: "stars", target: "aarch64", ...options });
    assert.equal((await resultOf(first(page))).assembly, expected({ passes: "sroa,loop-peel" }).output);
    assert.match(await graph(page).textContent(), /commamerged/);
    await page.locator(".line", { hasText: "@putchar(i32 42)" }).hover();
    assert.equal(await graph(page).locator(".row.lit").count(), 2);
    await page.evaluate(() => {
      window.changes = [];
      document.addEventListener("passlens-change", ({ detail }) => window.changes.push(detail));
    });
    await page.getByRole("checkbox", { name: "loop-peel" }).uncheck();
    await page.getByRole("combobox", { name: "Step" }).selectOption("lower");
    assert.equal((await resultOf(first(page))).assembly, expected({ passes: "sroa" }).output);
    assert.deepEqual(await page.evaluate(() => window.changes), [
      { name: "off", value: "loop-peel" },
      { name: "step", value: "lower" },
    ]);
    await first(page).evaluate((element) => {
      element.target = "armv7";
    });
    assert.equal((await resultOf(first(page))).assembly, expected({ passes: "sroa", target: "armv7" }).output);
    const shown = await assembly(page, "armv7").textContent();
    await page.goto(await page.getByRole("link", { name: "Open in the playground" }).getAttribute("href"));
    await settled(page);
    assert.equal(await assembly(page, "armv7").textContent(), shown);
    assert.equal(await page.locator("#step-title").textContent(), "After lower");
  },
);

embedTest(
  "styles stay on their side, the theme follows the page's, and the page keeps its wheel and keys",
  hosts.page(`<style>* { letter-spacing: 9px; font-style: italic; --accent: red; --code-surface: red }
    .dark { color: oklch(0.9 0 0); background: black }</style>
    <p class="notice">Text</p>${view(example("peel"))}<div style="height:3000px"></div>`),
  async (page) => {
    await resultOf(first(page));
    const styleOf = (locator, name) => locator.first().evaluate((item, key) => getComputedStyle(item)[key], name);
    assert.equal(await styleOf(page.locator(".line"), "letterSpacing"), "normal");
    assert.equal(await styleOf(page.locator(".bar"), "fontStyle"), "normal");
    assert.equal(await styleOf(page.locator(".bar a"), "color"), "rgb(54, 85, 201)");
    assert.equal(await styleOf(page.locator("p.notice"), "paddingTop"), "0px");
    assert.equal(await surfaceOf(page), "rgb(255, 255, 255)");
    await page.evaluate(() => document.body.classList.add("dark"));
    await page.locator('.embed[data-theme="dark"]').waitFor();
    assert.equal(await surfaceOf(page), "rgb(23, 26, 33)");
    await graph(page).hover();
    await page.mouse.wheel(0, 60);
    await page.waitForFunction(() => scrollY === 60);
    await page.keyboard.press("ArrowDown");
    await page.waitForFunction(() => scrollY > 60);
  },
);

embedTest(
  "Monaco comes only for an edit, and a mistake keeps the last result",
  hosts.page(view(scale(12345))),
  async (page, { files }) => {
    await resultOf(first(page));
    assert.ok(!files.includes("passlens-editor.js"));
    await page.getByRole("button", { name: "Edit" }).click();
    const line = page.frameLocator("iframe").locator(".view-line", { hasText: "12345" });
    await line.click();
    await page.keyboard.press("End");
    await page.keyboard.type("7");
    await assembly(page).getByText("123457").waitFor();
    await page.keyboard.type("?");
    await page.locator(".problems", { hasText: "line 2" }).waitFor();
    assert.match(await assembly(page).textContent(), /123457/);
    await page.getByRole("button", { name: "Reset" }).click();
    await assembly(page).getByText("12345", { exact: true }).waitFor();
    assert.equal(
      await page.evaluate(() => document.querySelectorAll("style").length + document.adoptedStyleSheets.length),
      0,
    );
  },
);

embedTest(
  "a phone stacks the panes, and edits in a text area",
  hosts.page(view(scale(12345))),
  async (page) => {
    await page.getByRole("button", { name: "Edit" }).tap();
    await page.getByRole("textbox", { name: "LLVM IR" }).fill(scale(54321));
    await assembly(page).getByText("54321").waitFor();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), phone.viewport.width);
  },
  phone,
);

const belowComments = `${"; A comment that is longer than a phone is wide, and then some more.\n".repeat(40)}${scale(12345)}`;

embedTest(
  "on a phone, Edit gives a caret in sight, and the first letter replaces nothing",
  hosts.page(view(scale(12345)) + view(belowComments)),
  async (page) => {
    for (const embed of await page.locator("passlens-view").all()) {
      await resultOf(embed);
      const original = await embed.evaluate((element) => element.source);
      await embed.getByRole("button", { name: "Edit" }).tap();
      const caret = await embed.locator("textarea").evaluate((area) => {
        const top = (area.value.slice(0, area.selectionStart).split("\n").length - 1) * 20 - area.scrollTop;
        const { y } = area.getBoundingClientRect();
        return {
          isInSight: top >= 0 && top < area.clientHeight && y + top >= 0 && y + top < innerHeight,
          left: area.scrollLeft,
        };
      });
      assert.deepEqual(caret, { isInSight: true, left: 0 });
      await page.keyboard.type("x");
      assert.equal(await embed.evaluate((element) => element.source), original.replace("define", "xdefine"));
    }
  },
  phone,
);

const elsewhere = hosts.page(view(scale(12345)));

embedTest(
  "an edit outlasts a reload and a link, in its own embed alone, until it is reset",
  hosts.page(view(scale(12345)).repeat(2)),
  async (page) => {
    const sources = (tab) =>
      tab.$$eval("passlens-view", (all) =>
        Promise.all(all.map((element) => element.load().then(() => element.source))),
      );
    const [original] = await sources(page);
    const edited = scale(54321).replace("@scale", "@main");
    const second = page.locator("passlens-view").last();
    await second.getByRole("button", { name: "Edit" }).tap();
    for (const text of [edited, edited + scale(3)]) {
      await second.getByRole("textbox").fill(text);
      await resultOf(second);
    }
    await page.reload();
    assert.deepEqual(await sources(page), [original, edited + scale(3)]);
    assert.equal((await resultOf(second)).function, "main");
    await page.goto(elsewhere);
    assert.deepEqual(await sources(page), [original]);
    await page.goBack();
    assert.deepEqual(await sources(page), [original, edited + scale(3)]);
    await second.getByRole("button", { name: "Reset" }).tap();
    await page.reload();
    assert.deepEqual(await sources(page), [original, original]);
  },
  phone,
);

embedTest(
  "a level in the pass list has its passes as steps, and a link that opens",
  hosts.page(view(example("collatz"), 'passes="default<O1>" toggles="gvn"')),
  async (page) => {
    const { assembly: code } = await resultOf(first(page));
    assert.equal(code, compiler.trace(example("collatz"), { passes: "default<O1>" }).output);
    assert.doesNotMatch(await page.getByRole("combobox", { name: "Step" }).innerText(), /not reached|default/);
    const shown = await assembly(page).textContent();
    await page.goto(await page.getByRole("link", { name: "Open in the playground" }).getAttribute("href"));
    await settled(page);
    assert.equal(await assembly(page).textContent(), shown);
  },
);

const unspaced = `target triple="nvptx64"\n${scale(12345)}`;

embedTest(
  "any option of the compiler is an attribute and a property, and the playground shows and shares it",
  hosts.page(view(unspaced, 'gpu="sm_90" verify-each')),
  async (page) => {
    const result = await resultOf(first(page));
    assert.equal(result.target, "ptx");
    assert.equal(result.assembly, compiler.compile(unspaced, { function: "scale", gpu: "sm_90" }).output);
    await first(page).evaluate((element) =>
      Object.assign(element, { target: "armv7", gpu: null, verifyEach: null, functionSections: "" }),
    );
    assert.match((await resultOf(first(page))).assembly, /\.text\.scale/);
    await page.goto(await page.getByRole("link", { name: "Open in the playground" }).getAttribute("href"));
    await settled(page);
    assert.match(await page.locator("#options").innerText(), /--function-sections/);
    await press(page, "Share");
    assert.match(await page.locator("#share-command").inputValue(), / --function-sections /);
    await page.keyboard.press("Escape");
    await press(page, "Drop these options");
    assert.ok(await page.locator("#options").isHidden());
  },
);

const overloads = ["_Z5scalei", "_Z5scalel"].map((symbol) => `define void @${symbol}() {\n  ret void\n}\n`).join("");

embedTest(
  "a function is found by its name in the source",
  hosts.page(view(overloads, 'function="scale(long)"')),
  async (page) => {
    assert.equal((await resultOf(first(page))).function, "_Z5scalel");
    assert.match(await assembly(page).textContent(), /_Z5scalel/);
  },
);

const mistakes = [
  [view(scale("%missing")), /line 2: .*%missing/],
  [view(scale(3), 'show="picture"'), /'show' cannot be 'picture'/],
  [view(scale(3), 'passes="gvm"'), /gvm/],
  [view(scale(3), 'function="other"'), /unknown function 'other'; choose from 'scale'/],
  [view(overloads, 'function="scale"'), /'scale' names 2 functions.*\n +scale\(int\) +@_Z5scalei\n +scale\(long\)/],
  [view(scale(3), 'toggles="lower"'), /'toggles' cannot be 'lower'/],
  [view(scale(3), 'strict="maybe"'), /'strict' cannot be 'maybe'/],
  [view(scale(3), 'version="2"'), /'version' cannot be '2'/],
  [view(scale(3), 'playground="javascript:alert(1)"'), /must be an http/],
  [view("", 'src="absent.ll"'), /cannot load absent\.ll: status 404/],
  ["<passlens-view>@v = global <2 x i32> <i32 1, i32 2></passlens-view>", /read '<i32' in the code as a tag/],
];

embedTest(
  "an author's mistake is named in place",
  hosts.page(mistakes.map(([html]) => html).join("")),
  async (page, { faults }) => {
    for (const [index, [, message]] of mistakes.entries()) {
      const embed = page.locator("passlens-view").nth(index);
      assert.equal((await resultOf(embed)).status, "invalid");
      assert.match(await embed.locator(".problems").innerText(), message);
    }
    assert.match(faults.splice(0).join("\n"), /^(?:.*404.*\n?)+$/);
  },
);

embedTest(
  "version 1 of the attributes keeps its meaning",
  hosts.page(readFileSync(new URL("embed-v1.html", import.meta.url))),
  async (page) => {
    const result = await resultOf(first(page));
    const source = await first(page).evaluate((element) => element.source);
    const options = {
      optLevel: 1,
      passes: "sroa,loop-unroll<count=2>",
      enable: ["coalesce"],
      registers: 6,
      syntax: "att",
    };
    assert.match(source, /^define void @first\(\) \{\n {2}ret void/);
    assert.equal(result.assembly, compiler.compile(source, { ...options, function: "second" }).output);
    assert.equal(result.step, "sroa");
    assert.match(await page.locator("del").first().textContent(), /alloca/);
    assert.equal(await page.getByRole("checkbox", { name: "instcombine" }).isChecked(), false);
    assert.equal(await surfaceOf(page), "rgb(23, 26, 33)");
    assert.equal((await page.locator(".pipeline").boundingBox()).height, 200);
  },
);

const frameAddress = `${hosts.site}embed/#version=1&target=aarch64&show=asm&source=${encodeURIComponent(scale(12345))}`;

const framing = `<!doctype html><link rel="icon" href="data:,"><iframe width="700" height="400" src="${frameAddress}"></iframe>`;
const framingPage = hosts.publish("framing.html", framing);

embedTest(
  "the iframe's address shows an embed that fills the frame",
  hosts.withoutScripts(framingPage),
  async (page) => {
    const frame = page.frameLocator("iframe");
    await assembly(frame, "aarch64").getByText("12345").waitFor();
    assert.ok(await frame.locator("html").evaluate((html) => html.scrollHeight <= innerHeight));
    await page.goto(`${hosts.site}embed/#source=x&tagret=ptx`);
    await page.getByText("unknown parameter 'tagret'").waitFor();
  },
);

const threePanes = `${hosts.site}embed/#source=${encodeURIComponent(example("rotate"))}`;
const frames = [`id="late" hidden src="${threePanes}"`, `id="sandboxed" sandbox src="${threePanes}"`];

embedTest(
  "a frame that loads hidden is filled, a small one has tabs, and one without scripts says why",
  hosts.withoutScripts(
    hosts.publish(
      "frames.html",
      `<link rel="icon" href="data:,">${frames.map((given) => `<iframe width="500" height="300" ${given}></iframe>`).join("")}`,
    ),
  ),
  async (page, { faults }) => {
    const frame = page.frameLocator("#late");
    await resultOf(first(frame));
    await page.locator("#late").evaluate((element) => element.removeAttribute("hidden"));
    await frame.getByRole("button", { name: "Assembly", exact: true }).click();
    const { y, height } = await assembly(frame).boundingBox();
    assert.ok(height > 180 && y + height < 312);
    assert.match(await page.frameLocator("#sandboxed").locator("body").innerText(), /allow-scripts/);
    assert.match(faults.splice(0).join("\n"), /^(?:Blocked script execution.*\n?)*$/);
  },
);

const foreign = `target triple = "x86_64-pc-linux-gnu"\n${scale(12345)}`;
const [warning] = compiler.compile(foreign, { target: "aarch64" }).diagnostics;

embedTest(
  "a warning is in sight in an embed, in its frame, and in its static picture",
  hosts.page(Object.values(processors)[0](fence(foreign, "target=aarch64"))),
  async (page) => {
    await resultOf(first(page));
    assert.ok((await first(page).evaluate((element) => element.textContent)).includes(warning.message));
    assert.ok((await page.locator(".problems").innerText()).includes(warning.message));
    await page.goto(`${hosts.site}embed/#target=aarch64&source=${encodeURIComponent(foreign)}`);
    await resultOf(first(page));
    const { y, height } = await page.locator(".problems", { hasText: warning.message }).boundingBox();
    assert.ok(y + height <= page.viewportSize().height);
  },
);

for (const [name, render] of Object.entries(processors)) {
  const address = hosts.page(render(fence(hostile, `${everyPane} level=0`)));
  const assertInert = async (page) => {
    assert.equal(await page.locator("img, body script").count(), 0);
    for (const pane of ["LLVM IR", "Graph", "Changes"]) {
      assert.match(await page.getByRole("group", { name: pane }).textContent(), /<\/script><\/pre><\/svg><img src=x/);
    }
  };

  embedTest(
    `${name}'s page is readable with JavaScript off, and its text stays text`,
    address,
    async (page) => {
      await assertInert(page);
      assert.equal(await page.locator("pre").first().textContent(), hostile.trimEnd());
      assert.ok((await page.locator("svg").boundingBox()).height > 100);
      assert.match(await page.locator("pre span", { hasText: /^define$/ }).getAttribute("style"), /--code-opcode/);
    },
    { javaScriptEnabled: false },
  );

  embedTest(`${name}'s page comes alive with the same text`, address, async (page) => {
    assert.equal((await resultOf(first(page))).assembly, compiler.trace(hostile, { optLevel: 0 }).output);
    assert.equal(await first(page).evaluate((element) => element.source), hostile);
    assert.equal(await page.locator("pre").first().isVisible(), false);
    await assertInert(page);
  });
}
