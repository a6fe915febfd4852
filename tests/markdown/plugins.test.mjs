import assert from "node:assert/strict";
import { test } from "node:test";
import { scratchFile } from "../support/tools.mjs";
import { processors } from "./processors.mjs";
import { fence, hostile, scale } from "./samples.mjs";

const broken = scale("%missing");

for (const [name, render] of Object.entries(processors)) {
  test(`${name} takes the marked blocks, wherever they are nested, and no others`, () => {
    const quoted = fence(scale(12345), "target=aarch64").replace(/^(?=.)/gm, "> ");
    const html = render(`\`\`\`llvm\n${broken}\`\`\`\n\n\`\`\`llvm passlenses\nx\n\`\`\`\n\n${quoted}`);
    assert.equal(html.match(/<passlens-view version="1" target="aarch64"/g).length, 1);
    assert.equal(html.match(/<code class="language-llvm">/g).length, 2);
    assert.match(html.replace(/<[^>]*>/g, ""), /mul +w0, w\d+, w\d+/);
    assert.doesNotMatch(html, /<script|<style/);
  });

  test(`${name} compiles at any level, with the block's own rules and without those that are off`, () => {
    const textOf = (factor, options) => render(fence(scale(factor), `show=cfg ${options}`)).replace(/<[^>]*>/g, "");
    const rules = 'rules="times-three: mul %x, 3 => add (shl %x, 1), %x"';
    assert.match(textOf(3, `level=s ${rules}`), /shl i32 %x, 1/);
    assert.match(textOf(8, "level=3"), /shl i32 %x, 3/);
    assert.match(textOf(8, "level=3 off=mul-power"), /mul i32 %x, 8/);
  });

  test(`${name} takes blocks of C and CUDA C, and their errors have the page's lines`, () => {
    const block = (info, code) => `# Title\n\n\`\`\`${info}\n${code}\n\`\`\`\n`;
    const html = render(
      block("c passlens define=N=12345", "#include <stddef.h>\nsize_t f(size_t x) { return x * N; }"),
    );
    assert.match(html, /<passlens-view version="1" language="c" define="N=12345"/);
    assert.match(html.replace(/<[^>]*>/g, ""), /imul +rax, rdi, 12345/);
    assert.match(render(block("cuda passlens", "__global__ void f(int *p) { *p = 1; }")), /st\.global/);
    assert.throws(() => render(block("c passlens", "int f(void) {\n  return x;\n}")), {
      message: /^guide\.md:5: .*'x'/,
    });
    assert.doesNotMatch(render(block("c", "int passlens;")), /passlens-view/);
    assert.throws(() => render(block("cpp passlens", "int x;")), { message: /^guide\.md:3: .*cannot be in 'cpp'/ });
  });

  test(`${name} loads the script once a page`, () => {
    const options = { script: "/embed.js", playground: "/play/" };
    for (const _ of ["one page", "the next"]) {
      const html = render(fence(scale(3)) + fence(scale(5)), options);
      assert.equal(html.match(/<script type="module" src="\/embed.js">/g).length, 1);
      assert.equal(html.match(/playground="\/play\/"/g).length, 2);
    }
  });

  test(`${name} fails with the page and the line`, () => {
    for (const [block, message] of [
      [fence(broken), /^guide\.md:5: .*%missing/],
      [fence("declare void @f()\n"), /^guide\.md:3: .*no function/],
      [fence(scale(3), "passes=sroa,gvm"), /^guide\.md:3: .*gvm/],
      [fence(scale(3), 'passes="function(sroa)"'), /^guide\.md:3: 'passes' must be a list/],
      [fence(scale(3), "target=mips"), /^guide\.md:3: 'target' cannot be 'mips'/],
      [fence(scale(3), "function=other"), /^guide\.md:3: .*other/],
      [fence(scale(3), "passes=sroa step=gvn"), /^guide\.md:3: 'step' cannot be 'gvn'; choose from input, sroa,/],
      [fence(scale(3), "toggles=lower"), /^guide\.md:3: 'toggles' cannot be 'lower'/],
      [fence(scale(3), "show=source cfg"), /^guide\.md:3: cannot read the option 'cfg'/],
      [fence(scale(3), "registers=many"), /^guide\.md:3: 'registers' must be a whole number/],
      [fence(scale(3), "level=1 level=2"), /^guide\.md:3: 'level' is given twice/],
      [fence(scale(3), "level=z"), /^guide\.md:3: 'level' cannot be 'z'; choose from 0, 1, 2, 3, s$/],
      [fence(scale(3), 'rules="same: mul %x, 3 => %x"'), /^guide\.md:3: .*the rule 'same' is wrong: with %x = /],
      [fence(scale(3), "version=2"), /^guide\.md:3: 'version' cannot be '2'/],
    ]) {
      assert.throws(() => render(`# Title\n\n${block}`), { message });
    }
  });
}

test("markdown-it counts the front matter that a generator took away", () => {
  const body = `\nText\n\n${fence(broken)}`;
  const path = scratchFile("page.md", `---\ntitle: A page\n---\n${body}`);
  assert.throws(() => processors["markdown-it"](body, {}, path), { file: path, line: 9 });
});

test("markdown-it's output has nothing that a template language would run", () => {
  const html = processors["markdown-it"](fence(hostile, 'show="source pipeline cfg changes remarks asm" level=0'));
  assert.match(html, /^<div [^>]* v-pre>/);
  assert.doesNotMatch(html, /[{}]|<img|<\/script/);
});

test("a server that renders pages can import the embed", async () => {
  await assert.doesNotReject(import("passlens/embed"));
});
