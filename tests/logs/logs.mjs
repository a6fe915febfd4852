// Has the real tools write logs, and checks what Passlens makes of one against a plain reading of its text.
import assert from "node:assert/strict";
import { join } from "node:path";
import { findRustc, root, runTool, scratchPath, tryTool } from "../support/tools.mjs";

export const olderLlvm = 14;
export const smallC = join(root, "tests/logs/small.c");

/** As the front end makes it, with its values numbered. */
export function irOf(version, ...args) {
  const unoptimized = ["-O2", "-w", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-o", "-"];
  return runTool(`clang-${version}`, [...unoptimized, ...args]);
}

const buffering = scratchPath("buffering.so");
runTool("gcc", ["-O1", "-shared", "-fPIC", "-o", buffering, join(root, "tests/logs/buffer_stderr.c")]);

const longestLog = 200e6;

/** What a tool writes on stderr. A very long log ends with its last whole dump before the limit. */
export function logOf(program, args, input) {
  const env = { ...process.env, LD_PRELOAD: buffering };
  const { status, stderr, error } = tryTool(program, args, { input, env, maxBuffer: longestLog });
  if (error?.code === "ENOBUFS") {
    return stderr.slice(0, stderr.lastIndexOf("\n", stderr.lastIndexOf("*** IR ")) + 1);
  }
  assert.equal(status, 0, `${program} ${args.join(" ")}\n${stderr.slice(-2000)}`);
  return stderr;
}

export const optLog = (version, ir, ...flags) => logOf(`opt-${version}`, ["-disable-output", ...flags], ir);
export const llcLog = (version, ir, ...flags) => logOf(`llc-${version}`, ["-o", "/dev/null", ...flags], ir);

/** The flags that start with `-print` or `-filter` are LLVM's. */
export function clangLog(version, ...args) {
  const own = args.flatMap((flag) => (/^-(?:print|filter)/.test(flag) ? ["-mllvm", flag] : flag));
  return logOf(`clang-${version}`, ["-O2", "-c", "-o", scratchPath("code.o"), ...own]);
}

export function rustLog(path, ...flags) {
  const own = ["--edition=2021", "-O", "-Ccodegen-units=1", "--emit=obj", "-o", scratchPath("code.o")];
  return logOf(findRustc(), [...own, ...flags.map((flag) => `-Cllvm-args=${flag}`), path]);
}

/** Each banner, by its line, with the lines under it. */
export function bannersOf(log) {
  const banners = new Map();
  let body = [];
  for (const [index, line] of log.split(/\r?\n/).entries()) {
    const [, words, rest] = /^(?:[;#] )?\*\*\* IR (?!for function)(.*?) \*\*\*:?(.*)/.exec(line) ?? [];
    if (words) {
      body = [rest];
      banners.set(index + 1, { words, body });
    } else {
      body.push(line);
    }
  }
  return banners;
}

/** Where each function starts among the lines under a banner. */
function startsIn(body) {
  const opening = /^define [^@]*@(?:"([^"]*)"|([^(]*))\(|^# Machine code for function (.*):/;
  return new Map(
    body.flatMap((line, index) => {
      const [, quoted, plain, machine] = opening.exec(line) ?? [];
      return quoted || plain || machine ? [[quoted ?? plain ?? machine, index]] : [];
    }),
  );
}

/** The lines of a function, or of the loop, among those under a banner. Nothing if it is not there. */
function linesOfFunction(banner, name) {
  const { body } = banner;
  banner.starts ??= startsIn(body);
  const start = banner.starts.get(name);
  if (start === undefined) {
    return banner.starts.size === 0 && (body.includes("; Exit blocks") || body.includes("; Loop:")) ? body : undefined;
  }
  let end = start;
  while (end < body.length && !/^}|^# End machine code/.test(body[end])) {
    end++;
  }
  const lines = body.slice(start + 1, end).map((line) => line.replace(/^(\d+B)?\t/, ""));
  return body[start].startsWith("#") ? lines.slice(lines.findIndex((line) => line.startsWith("bb."))) : lines;
}

/** Labels and instructions, without comments on lines of their own. A loop's exit is printed for each edge to it. */
function plainListing(lines) {
  const [listing, labels] = [[], new Set()];
  let isRepeated = false;
  for (const line of lines.filter((line) => !/^\s*(?:;|$|successors:|liveins:|uselistorder |\(loop: )/.test(line))) {
    const [, label] = /^(\S.*?):(?:\s+;.*)?$/.exec(line) ?? [];
    if (label) {
      isRepeated = labels.has(label);
      labels.add(label);
    }
    if (!isRepeated) {
      listing.push(label ? `${label}:` : line.trim());
    }
  }
  return listing;
}

export function listingOf({ blocks }) {
  return blocks.flatMap(({ name, instructions }) => [
    `${name}:`,
    ...instructions.flatMap(({ text }) => text.split("\n").map((line) => line.trim())),
  ]);
}

function checkListing(snapshot, lines, where) {
  const [expected, actual] = [plainListing(lines), listingOf(snapshot)];
  // An entry that has no name has no label either.
  const shown = expected[0]?.endsWith(":") ? actual : actual.slice(1);
  assert.equal(shown.join("\n"), expected.join("\n"), where);
  const serials = (snapshot.surroundings ?? snapshot.blocks).flatMap((block) => [block, ...block.instructions]);
  assert.equal(new Set(serials.map(({ serial }) => serial)).size, serials.length, `${where} has a serial twice`);
}

/**
 * Requires that each dump is a step of some function under its own name, and that each step's listing is the dump's text.
 * It is for logs that have dumps after passes. Gives the counts.
 */
export function checkLog(compiler, log) {
  const banners = bannersOf(log);
  const outline = compiler.outline(log);
  assert.deepEqual([outline.status, outline.diagnostics, outline.log.dumps], ["ok", [], banners.size]);
  const missing = new Set(banners.keys());
  let listings = 0;
  for (const { name } of outline.functions) {
    const { status, diagnostics, steps } = compiler.trace(log, { function: name });
    assert.deepEqual([status, diagnostics], ["ok", []], name);
    for (const { index, name: pass, dump } of steps) {
      const { words } = banners.get(dump.line);
      const where = `${pass} on ${name}, at line ${dump.line}`;
      assert.ok(pass === "input" || words.includes(pass.replace(/^before /, "")), where);
      assert.ok(!dump.problem || words.includes("invalidated"), `${where}: ${dump.problem}`);
      missing.delete(dump.line);
      missing.delete(dump.beforeLine);
      const lines = linesOfFunction(banners.get(dump.line), name);
      if (lines?.some((line) => line.startsWith(" "))) {
        checkListing(compiler.snapshot(log, { function: name }, index), lines, where);
        listings++;
      }
    }
  }
  const hasCode = ({ body }) => body.some((line) => /^(?:\d+B\t)? {2}\S/.test(line));
  // A pass that changed nothing is a step once the function has been seen.
  const firstLines = new Map(outline.functions.map(({ name, line }) => [name, line]));
  const isIdlePass = (line) => firstLines.get(/ on (\S+) omitted because/.exec(banners.get(line).words)?.[1]) < line;
  const lost = [...missing].filter((line) => hasCode(banners.get(line)) || isIdlePass(line));
  assert.deepEqual(
    lost.map((line) => `${line}: ${banners.get(line).words}`),
    [],
  );
  return { dumps: banners.size, functions: outline.functions.length, listings };
}

/**
 * Sets the matches that are inferred where values have only numbers against those that the same compile's names give.
 * Of the named instructions and blocks that outlive a step, it counts those that keep their serial, and of those that
 * keep a serial, those that had another name which is still in use.
 */
export function scoreMatching(compiler, namedLog, numberedLog) {
  const versionsOf = (log) =>
    compiler.outline(log).functions.map(({ name }) =>
      compiler
        .trace(log, { function: name })
        .steps.filter(({ kind }) => kind === "ir")
        .map(({ index, changed }) => {
          const { blocks } = compiler.snapshot(log, { function: name }, index);
          const rows = blocks.flatMap((block) => [{ ...block, text: `%${block.name} =` }, ...block.instructions]);
          return { changed, rows: rows.map(({ serial, text }) => [serial, /^%(\D\S*) =/.exec(text)?.[1]]) };
        }),
    );
  const [named, numbered] = [namedLog, numberedLog].map(versionsOf);
  const score = { survivors: 0, kept: 0, confused: 0 };
  for (const [place, steps] of named.entries()) {
    let before = new Map();
    for (const [index, { rows, changed }] of steps.entries()) {
      const others = numbered[place][index].rows;
      assert.equal(others.length, rows.length, "the two compiles differ in more than names");
      const after = new Map(rows.flatMap(([, name], row) => (name ? [[name, others[row][0]]] : [])));
      const formerNames = new Map([...before].map(([name, serial]) => [serial, name]));
      for (const [name, serial] of changed ? after : []) {
        score.survivors += Number(before.has(name));
        score.kept += Number(before.get(name) === serial);
        score.confused += Number(formerNames.get(serial) !== name && after.has(formerNames.get(serial)));
      }
      before = after;
    }
  }
  return score;
}
