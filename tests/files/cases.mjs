// A file test is tests/files/<topic>/<idea>.ll. Its first line gives the flags, as in `; flags: --passes dce --emit ir`,
// and <idea>.expected beside it holds all that the compiler says: the output, then remarks and diagnostics.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compile } from "../support/compiler.mjs";
import { findFiles, root } from "../support/tools.mjs";

const listOptions = new Set(["enable", "disable", "printAfter"]);

function parseFlags(line) {
  const words = [...line.matchAll(/'([^']*)'|\S+/g)].map((match) => match[1] ?? match[0]);
  const options = { verifyEach: true };
  while (words.length > 0) {
    const word = words.shift();
    if (/^-O\d$/.test(word)) {
      options.optLevel = Number(word[2]);
      continue;
    }
    if (!/^--[a-z-]+$/.test(word)) {
      throw new Error(`expected a flag such as --passes, then its value, but found ${word}`);
    }
    const name = word.slice(2).replace(/-(.)/g, (_, letter) => letter.toUpperCase());
    const value = words.length === 0 || words[0].startsWith("-") ? true : words.shift();
    if (listOptions.has(name)) {
      options[name] = [...(options[name] ?? []), value];
    } else {
      options[name] = name === "registers" ? Number(value) : value;
    }
  }
  return options;
}

function transcribe(path) {
  const source = readFileSync(path, "utf8");
  const flags = /^; flags:(.*)/.exec(source);
  if (!flags) {
    throw new Error(`${path} does not start with '; flags:'`);
  }
  const { status, output, remarks = [], stats = [], diagnostics } = compile(source, parseFlags(flags[1]));
  const notes = [
    ...remarks.map(({ line, pass, message }) => `${line}: remark: ${pass}: ${message}`),
    ...stats.map(({ name, value }) => `stat: ${name}: ${value}`),
    ...diagnostics.map(({ line, column, severity, message }) => `${line}:${column}: ${severity}: ${message}`),
    ...(status === "ok" ? [] : [`status: ${status}`]),
  ];
  return { status, text: output + notes.map((note) => `; ${note}\n`).join("") };
}

export const cases = findFiles(["tests/files"], /\.ll$/).map((name) => ({
  name,
  expectedPath: join(root, name.replace(/\.ll$/, ".expected")),
  run: () => transcribe(join(root, name)),
}));
