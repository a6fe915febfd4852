// The editor, opening files, and the function list.
import assert from "node:assert/strict";
import { triple, undefinedValue } from "../hosts/programs.mjs";
import { runTool } from "../support/tools.mjs";
import { pageTests } from "./page-tests.mjs";
import {
  act,
  assembly,
  clipboard,
  editorLine,
  graph,
  openFile,
  pasteSource,
  phone,
  press,
  setOption,
  settled,
} from "./site.mjs";

const { pageTest, stateTest } = await pageTests();
const problems = (page) => page.locator("#problems").innerText();
const token = (page, line, text) => editorLine(page, line).getByText(text, { exact: true }).first();

pageTest("a newcomer sees highlighted IR, its graph and its assembly without a click", {}, async (page) => {
  assert.match(await graph(page).textContent(), /phi/);
  assert.match(await assembly(page).innerText(), /collatz/);
  const colourOf = (text) => token(page, "%n = alloca", text).evaluate((span) => getComputedStyle(span).color);
  assert.equal(new Set([await colourOf("%n"), await colourOf("alloca"), await colourOf("i32")]).size, 3);
});

stateTest(
  "broken text is underlined, and the last result stays, marked as stale and still under control",
  { source: triple },
  async (page) => {
    await pasteSource(page, undefinedValue);
    assert.match(await problems(page), /error line 2 .*%missing/);
    await page.locator(".squiggly-error").waitFor();
    assert.ok(await page.getByText("Stale").isVisible());
    assert.doesNotMatch(await graph(page).textContent(), /alloca/);
    await press(page, "-O0");
    assert.match(await graph(page).textContent(), /alloca.*12345/);

    await pasteSource(page, triple.replace("12345", "54321"));
    assert.ok(await page.getByText("Stale").isHidden());
    assert.match(await assembly(page).innerText(), /54321/);
  },
);

stateTest("the editor explains, completes and goes to definitions", { source: triple }, async (page) => {
  await token(page, "%result = mul", "mul").hover();
  await page.locator(".monaco-hover").getByText("Multiplies integers").waitFor();
  await page.mouse.move(0, 0);

  await token(page, "%result = mul", "%value").click();
  await page.keyboard.press("F12");
  await page.locator(".active-line-number", { hasText: "5" }).waitFor();

  await editorLine(page, "ret i32").click();
  await page.keyboard.press("End");
  for (const _ of "%result") {
    await page.keyboard.press("Backspace");
  }
  await page.keyboard.type("%va");
  await page.locator(".suggest-widget .focused", { hasText: "%value" }).waitFor();
  await act(page, page.keyboard.press("Tab"));
  await editorLine(page, "ret i32 %value").waitFor();
  assert.equal(await problems(page), "");
  await page.keyboard.press("Tab");
  assert.equal(await page.locator("#editor :focus").count(), 0);
});

stateTest(
  "pasted C++ gets the command that makes IR, and the help has every recipe",
  { source: triple },
  async (page) => {
    await pasteSource(page, "template <class T>\nT square(T x);");
    assert.match(await problems(page), /clang\+\+ -S -emit-llvm/);
    await press(page, "How to make IR");
    assert.deepEqual(await page.locator(".recipe b").allInnerTexts(), ["C", "C++", "Rust", "CUDA", "Bitcode", "Log"]);
    await page.locator(".recipe button").first().click();
    await page.getByRole("button", { name: "Copied" }).waitFor();
    const [, ...flags] = (await clipboard(page)).split(" ");
    const ir = runTool("clang-22", [...flags.slice(0, -1), "-xc", "-", "-o", "-"], {
      input: "int square(int x) { return x * x; }",
    });
    await page.keyboard.press("Escape");
    await pasteSource(page, ir);
    assert.match(await assembly(page).innerText(), /square:\s+.*imul/s);
  },
);

stateTest("files open by button and by drop, in UTF-16 too; bitcode is refused with its cure", "sum", async (page) => {
  await openFile(page, "wide.ll", Buffer.from(`\ufeff${triple}`, "utf16le"));
  assert.match(await assembly(page).innerText(), /12345/);
  assert.equal(await page.locator("#file-name").inputValue(), "wide.ll");

  const drop = async (name, bytes) => {
    const dataTransfer = await page.evaluateHandle(
      ([name, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
      },
      [name, [...bytes]],
    );
    await act(page, page.locator("#editor .view-lines").dispatchEvent("drop", { dataTransfer }));
  };
  await drop("dropped.ll", Buffer.from(triple.replace("12345", "777")));
  assert.match(await assembly(page).innerText(), /777/);
  await drop("code.bc", runTool("llvm-as-22", [], { input: Buffer.from(triple), encoding: "buffer" }));
  assert.match(await page.getByRole("alert").first().innerText(), /code\.bc was not opened: .*bitcode.*llvm-dis/);
  await editorLine(page, "777").waitFor();
  await drop("latin.ll", Buffer.from(`; café\n${triple}`, "latin1"));
  assert.match(await page.locator("#warnings").innerText(), /not UTF-8/);
});

const library = (name, linkage) => `define ${linkage} i32 @${name}(i32 %x) {\n  ret i32 %x\n}\n`;
const crowded = [
  library("_ZNSt6vectorIiSaIiEE4sizeEv", "weak_odr"),
  library("_ZN4core3ptr4read17h0123456789abcdefE", ""),
  library("_ZSt11make_uniqueI4FlatJEENSt8__detail9_MakeUniqIT_E15__single_objectEDpOT0_", ""),
  library("_ZN5shape4areaEi", ""),
  library("_RNvNtCs1234_5shape4ring9perimeter", ""),
].join("");

stateTest(
  "the function list opens on the user's own, and is searched by demangled names",
  { source: crowded },
  async (page) => {
    const field = page.getByRole("combobox", { name: "Function" });
    assert.equal(await field.inputValue(), "shape::area(int)");
    await field.click();
    assert.deepEqual(await page.locator("#functions > *").allInnerTexts(), [
      "shape::area(int)",
      "shape::ring::perimeter",
      "std::vector<int, std::allocator<int> >::size()",
      "core::ptr::read",
      "std::make_unique\nstd::__detail::_MakeUniq<Flat>::__single_object std::make_unique<Flat>()",
    ]);
    await field.fill("ring::peri");
    await act(page, field.press("Enter"));
    assert.match(await assembly(page).innerText(), /shape.*::ring::perimeter/);
    await setOption(page, "Tidy", false);
    assert.match(await assembly(page).innerText(), /_RNvNtCs1234_5shape4ring9perimeter/);
  },
);

const noisy = runTool("clang-22", ["-g", "-S", "-emit-llvm", "-xc", "-", "-o", "-"], {
  input: "void g(void);\nint f(int x) {\n  g();\n  return x;\n}",
});

stateTest(
  "metadata, attributes and debug records are folded, and listings name the source line",
  { source: noisy, view: "changes", step: "input" },
  async (page) => {
    assert.ok(["#dbg_declare", "attributes #1", "DICompileUnit"].every((text) => noisy.includes(text)));
    const isFolded = async () => {
      await page.locator(".codicon-folding-collapsed").nth(2).waitFor();
      await editorLine(page, "attributes #0").waitFor();
      assert.doesNotMatch(await page.locator("#editor").innerText(), /#dbg_declare|attributes\s#1|DICompileUnit/);
    };
    await isFolded();
    await pasteSource(page, triple);
    await page.locator(".codicon-folding-collapsed").first().waitFor({ state: "detached" });
    await pasteSource(page, noisy);
    await isFolded();
    const listing = page.getByRole("group", { name: "Changes" });
    assert.match(await listing.innerText(), /call void @g\(\)\s+<stdin>:3/);
    assert.doesNotMatch(await listing.innerText(), /!dbg|align/);
    await setOption(page, "Tidy", false);
    assert.match(await listing.innerText(), /align 4/);
    await editorLine(page, "call void @g")
      .getByText(/^!\d+$/)
      .hover();
    await page.locator(".monaco-hover").getByText("<stdin>:3").waitFor();
  },
);

pageTest("a phone has one pane at a time, and a plain text area", phone, async (page) => {
  const visiblePanes = () => page.locator(".pane:visible").evaluateAll((panes) => panes.map(({ id }) => id));
  assert.deepEqual(await visiblePanes(), ["inspector"]);
  await press(page, "IR");
  assert.deepEqual(await visiblePanes(), ["source"]);
  assert.equal(await page.locator(".monaco-editor").count(), 0);
  await page.getByRole("textbox", { name: "LLVM IR" }).fill(triple);
  await settled(page);
  await press(page, "Assembly");
  assert.match(await assembly(page).innerText(), /12345/);
  assert.equal(await page.evaluate(() => document.body.scrollWidth), phone.viewport.width);
});
