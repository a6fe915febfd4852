// A worker's stack is smaller than Node's, so the deepest and widest functions are compiled in one.
import assert from "node:assert/strict";
import { join } from "node:path";
import { shapes } from "../limits/shapes/index.mjs";
import { compileOrThrow, root } from "../support/index.mjs";
import { pageTests } from "./page-tests.mjs";
import { phone } from "./site.mjs";

const { pageTest } = await pageTests();

pageTest("a browser's worker compiles the largest shapes as Node does", phone, async (page) => {
  await page
    .context()
    .route("**/package/**", (route) =>
      route.fulfill({ path: join(root, "dist", route.request().url().split("/package/")[1]) }),
    );
  for (const name of ["a chain of blocks", "a switch of many cases", "nested loops"]) {
    const { ir } = shapes[name]();
    const output = await page.evaluate(async (source) => {
      const { CompilerClient } = await import("./package/api/worker-client.js");
      const client = new CompilerClient();
      const result = await client.call("test", "compile", source, {}).finally(() => client.close());
      return result.status === "ok" ? result.output : JSON.stringify(result.diagnostics);
    }, ir);
    assert.ok(output === compileOrThrow(ir, { verifyEach: false }), `${name}: ${output.slice(0, 300)}`);
  }
});
