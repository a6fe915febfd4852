import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { catalog, root } from "../support/index.mjs";

test("every pass of the optimizer has a row in the manual, with its parameters", () => {
  const firstCells = readFileSync(join(root, "docs/passes.md"), "utf8")
    .match(/^\| [^|]*/gm)
    .join();
  const spelled = catalog()
    .passes.filter(({ kind }) => kind !== "machine")
    .map(({ name, parameters }) => [name, parameters.map((parameter) => `${parameter.name}(=N)?`).join(";")]);
  assert.deepEqual(
    spelled.filter(([name, inside]) => !RegExp(`\`${name}${inside && `<${inside}>`}\``).test(firstCells)),
    [],
  );
});
