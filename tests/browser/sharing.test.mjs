// Links, the command line, and users' text staying text.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { triple } from "../hosts/programs.mjs";
import { root, runTool } from "../support/tools.mjs";
import { pageTests } from "./page-tests.mjs";
import {
  act,
  assembly,
  chooseStep,
  chooseView,
  clipboard,
  downloaded,
  downloadedGraph,
  editorLine,
  graph,
  linkTo,
  openFile,
  openLink,
  pasteSource,
  press,
  settled,
  stateOfLink,
} from "./site.mjs";

const { site, pageTest, stateTest } = await pageTests();
const sample = JSON.parse(readFileSync(new URL("link-v1.json", import.meta.url), "utf8"));

async function share(page) {
  await press(page, "Share");
  await page.getByRole("button", { name: "Copy link" }).click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  const [link, command] = [await clipboard(page), await page.locator("#share-command").inputValue()];
  await page.keyboard.press("Escape");
  return { link, command, state: stateOfLink(link) };
}

async function reload(page) {
  await page.reload();
  await settled(page);
}

/** Runs a command in a shell, beside the file that it names. */
function runCommand(command, cwd) {
  const script = `passlens() { "$NODE" "$CLI" "$@"; }\n${command}`;
  const env = { ...process.env, NODE: process.execPath, CLI: join(root, "dist/cli/main.js") };
  return runTool("sh", ["-c", script], { cwd, env });
}

pageTest(
  "a stored link of version 1 opens with every field, and gives the same link and its command",
  { fragment: sample.fragment },
  async (page) => {
    assert.match(await assembly(page).innerText(), /imull\s+\$12345/);
    assert.equal(await page.getByLabel("count").inputValue(), "3");
    const { link, command, state } = await share(page);
    assert.ok(link.startsWith(`${site.address}#v1=`));
    assert.deepEqual(state, { ...sample.state, rules: "", run: { ...sample.state.run, input: "" } });
    assert.equal(
      command,
      "passlens sample.ll -O1 --target armv7 --passes 'loop-unroll<count=3>' --disable peephole --registers 7 --function 'größe'",
    );
  },
);

stateTest("a bad link is refused with its reason, and changes nothing", { source: triple }, async (page) => {
  const cases = [
    [sample.fragment.slice(0, -20), /cut short or damaged/],
    ["#v1=%%%", /cut short or damaged/],
    [sample.fragment.replace("v1", "v99"), /another version/],
    [linkTo({ source: " ".repeat(40 << 20) }), /more than 16 MB/],
    [linkTo([]), /content is not an object/],
    [linkTo({ view: "<b>" }), /view is not a name/],
    [linkTo({ settings: { passes: [{ name: "dce,inline" }] } }), /settings\.passes\[0\]\.name is not a name/],
    [linkTo({ settings: { registers: -1 } }), /settings\.registers is not a whole number/],
    ...Object.keys(sample.state).map((field) => [linkTo({ [field]: 0.5 }), RegExp(`its ${field} is not`)]),
  ];
  for (const [fragment, reason] of cases) {
    await openLink(page, fragment);
    assert.match(await page.locator("#warning-link").innerText(), reason);
  }
  assert.match(await assembly(page).innerText(), /12345/);
});

const multiplying = (name, factor) => triple.replace("@triple", `@${name}`).replace("12345", factor);

stateTest("a link and a reload show the function that was on show", "sum", async (page) => {
  const shown = () => page.locator("#function").inputValue();
  await pasteSource(page, multiplying("main", 111));
  await pasteSource(page, multiplying("main", 111) + multiplying("helper", 222));
  assert.equal(await shown(), "main");
  const { state } = await share(page);
  await reload(page);
  assert.equal(await shown(), "main");
  await openLink(page, linkTo(state));
  assert.equal(await shown(), "main");
  // While the function that was asked for is missing, another stands in its place.
  await pasteSource(page, multiplying("first", 111) + multiplying("helper", 222));
  assert.equal((await share(page)).state.function, await shown());
});

stateTest(
  "the command gives the page's assembly from the download, whatever the file is called",
  "sum",
  async (page) => {
    const check = async (folder) => {
      const expected = (await downloaded(page, "Download the x86-64 assembly")).text;
      await press(page, "Share");
      const { name, text } = await downloaded(page, "Download the IR");
      await page.keyboard.press("Escape");
      // A browser does not write over a file.
      if (!existsSync(join(folder, name))) {
        writeFileSync(join(folder, name), text);
      }
      assert.equal(runCommand((await share(page)).command, folder), expected);
      return name;
    };
    for (const name of ["run", ".hidden.ll", 'a:b*c?"~%20.ll', "größe  ü.s", `${"long ".repeat(40)}.ll`]) {
      await check(await openFile(page, name, triple));
    }
    const folder = await openFile(page, "my kernel (1).ll", triple);
    assert.equal(await check(folder), "my kernel (1).ll");
    for (const factor of [111, 222]) {
      await pasteSource(page, multiplying("triple", factor));
      await check(folder);
    }
    await openLink(page, linkTo((await share(page)).state));
    await check(folder);
  },
);

const odd = "-<img src=x>'$(echo no)`&amp;]]>";
const oddSource = `@s = constant [6 x i8] c"<b>\\22\\0A\\00"
define i128 @"${odd}"(i128 %"a${odd}") {
"b${odd}":
  %"c${odd}" = add i128 %"a${odd}", 1
  call i32 @puts(ptr @s)
  br label %"d\\22\\5C${odd}"
"d\\22\\5C${odd}":
  ret i128 %"c${odd}"
}
declare i32 @puts(ptr)
`;

stateTest("users' names stay text in every view, in exports and in the command", "sum", async (page) => {
  const fileName = "-it's $HOME.ll";
  const folder = await openFile(page, fileName, oddSource);
  await chooseStep(page, "input");
  assert.ok((await graph(page).textContent()).includes(odd));
  const [svg, dot] = [
    await downloadedGraph(page, "Download as SVG"),
    await downloadedGraph(page, "Download for Graphviz"),
  ];
  const parsed = await page.evaluate(
    (text) => {
      const file = new DOMParser().parseFromString(text, "image/svg+xml");
      return { text: file.documentElement.textContent, intruders: file.querySelectorAll("parsererror, img").length };
    },
    svg.text.replace(/<style>.*<\/style>/s, ""),
  );
  assert.ok(parsed.text.includes(odd) && parsed.intruders === 0);
  assert.doesNotMatch(dot.text.replace(/"(?:[^"\\]|\\.)*"/g, ""), /img|echo|"/);

  await act(page, graph(page).locator(".row").first().click());
  await editorLine(page, "add i128").getByText('%"a', { exact: false }).hover();
  await page.locator(".monaco-hover").getByText("define").waitFor();
  for (const view of ["Changes", "Legalizer", "Registers", "Run"]) {
    await chooseView(page, view);
    assert.equal(await page.locator('img[src="x"]').count(), 0);
  }
  await press(page, "Run", page.locator(".run-view"));
  assert.match(await page.getByRole("group", { name: "Output" }).innerText(), /^<b>"/);

  const { text } = await downloaded(page, "Download the x86-64 assembly");
  assert.equal(runCommand((await share(page)).command, folder), text);
});
