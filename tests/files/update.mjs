// npm run update-file-tests [-- TEXT...]
// Rewrites the expected output of the file tests whose paths contain a TEXT, or of all. Read the diff before committing.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { cases } from "./cases.mjs";

const filters = process.argv.slice(2);
for (const { name, expectedPath, run } of cases) {
  if (filters.length > 0 && !filters.some((filter) => name.includes(filter))) {
    continue;
  }
  const { status, text } = run();
  if (status === "internal") {
    console.error(`${name} is not updated, since the compiler failed:\n${text}`);
    process.exitCode = 1;
  } else if (!existsSync(expectedPath) || readFileSync(expectedPath, "utf8") !== text) {
    writeFileSync(expectedPath, text);
    console.log(`updated ${name}`);
  }
}
