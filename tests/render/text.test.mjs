import assert from "node:assert/strict";
import { test } from "node:test";
import { compareSnapshots, highlight, tokenize } from "passlens/render";

const kinds = (line, language) =>
  tokenize(line, language)
    .filter(({ kind }) => kind !== "plain")
    .map(({ kind, text }) => `${kind}:${text}`)
    .join(" ");

test("IR is split by shape and position", () => {
  assert.equal(
    kinds('  %a.1 = tail call i32 @"f;g"(ptr null) #0 ; why', "ir"),
    'local:%a.1 opcode:tail opcode:call type:i32 global:@"f;g" type:ptr number:null metadata:#0 comment:; why',
  );
});

test("assembly is split alike for every target", () => {
  assert.equal(kinds("\tmov\tbl, 1 # why", "assembly"), "opcode:mov local:bl number:1 comment:# why");
  assert.equal(kinds("\tbl\tputs", "assembly"), "opcode:bl global:puts");
  assert.equal(kinds("\tadd\tx0, sp, #16", "assembly"), "opcode:add local:x0 local:sp number:#16");
  assert.equal(kinds("@%p1 bra.uni $L2;", "assembly"), "local:%p1 opcode:bra.uni label:$L2");
});

test("markup in the text stays text", () => {
  assert.equal(highlight("; <i>&\0", "ir"), '<span class="comment">; &#60;i&#62;&#38;\ufffd</span>');
});

test("a difference matches lines by serial, and a move costs one line", () => {
  const snapshot = (serials) => ({
    blocks: [{ serial: 0, name: "b", instructions: serials.map((serial) => ({ serial, line: 0, text: "same" })) }],
  });
  const lines = compareSnapshots(snapshot([1, 2, 3, 4]), snapshot([4, 1, 2, 5]));
  assert.deepEqual(
    lines.map(({ change, serial }) => `${change} ${serial || "label"}`),
    ["kept label", "added 4", "kept 1", "kept 2", "removed 3", "removed 4", "added 5"],
  );
});
