// A file test is tests/files/<topic>/<idea>.ll. Its first line gives the flags, as in `; flags: --passes dce --emit ir`,
// and <idea>.expected beside it holds all that the compiler says: the output, then remarks and diagnostics.
// One in C, C++ or Rust goes through its front end first, and its expected output is only the code.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compile, findFiles, irFromFile, irFromRust, root } from "../support/index.mjs";

const listOptions = new Set(["enable", "disable", "printAfter", "analysis"]);

const surroundings = /^((\t\.|source_filename|target |attributes |declare |!).*)?\n/gm;

function parseFlags(line) {
  const words = [...line.matchAll(/'([^']*)'|\S+/g)].map((match) => match[1] ?? match[0]);
  const options = { verifyEach: true };
  while (words.length > 0) {
    const word = words.shift();
    if (/^-O\d$/.test(word)) {
      options.optLevel = Number(word[2]);
      continue;
    }
    if (word === "-Os") {
      options.optimizeSize = true;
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

function irOf(path, source) {
  if (path.endsWith(".ll")) {
    return source;
  }
  return path.endsWith(".rs") ? irFromRust(source, ["--crate-type=lib"]).ir : irFromFile(path);
}

function transcribe(path) {
  const source = readFileSync(path, "utf8");
  const flags = /^(?:;|\/\/) flags:(.*)/.exec(source);
  if (!flags) {
    throw new Error(`${path} does not start with '; flags:'`);
  }
  const result = compile(irOf(path, source), parseFlags(flags[1]));
  const { status, remarks = [], stats = [], analyses = [], diagnostics } = result;
  const output = path.endsWith(".ll") ? result.output : result.output.replace(surroundings, "");
  const notes = [
    ...analyses.flatMap(({ name, facts }) =>
      facts.map(({ line, subject, text }) => `${line}: ${name}: ${subject}: ${text}`),
    ),
    ...remarks.map(({ line, pass, message }) => `${line}: remark: ${pass}: ${message}`),
    ...stats.map(({ name, value }) => `stat: ${name}: ${value}`),
    ...diagnostics.map(({ line, column, severity, message }) => `${line}:${column}: ${severity}: ${message}`),
    ...(status === "ok" ? [] : [`status: ${status}`]),
  ];
  return { status, text: output + notes.map((note) => `; ${note}\n`).join("") };
}

export const cases = findFiles(["tests/files"], /\.(ll|c|cpp|rs)$/).map((name) => ({
  name,
  expectedPath: join(root, name.replace(/\.\w+$/, ".expected")),
  run: () => transcribe(join(root, name)),
}));
