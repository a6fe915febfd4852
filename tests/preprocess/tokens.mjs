// The tokens of our preprocessor, and those of clang's given the same macros and headers.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { machines } from "../support/machines.mjs";
import { findFiles, root, runTool, scratchFile, tryTool } from "../support/tools.mjs";

const nativeFolder = process.env.PASSLENS_NATIVE ? dirname(process.env.PASSLENS_NATIVE) : join(root, "build/native");
export const systemFolders = ["-I/usr/include/x86_64-linux-gnu", "-I/usr/include"];
export const ourHeaders = join(root, "core/c/headers");

/** For each file, { tokens, problems, isAbandoned, isValid }. A problem is "severity path:span message". */
export function ourTokens(paths, { target = "x86-64", flags = [] } = {}) {
  const output = runTool(join(nativeFolder, "passlens-c-tokens"), [target, ...flags, ...paths]);
  return output
    .split(/^@file .*\n/m)
    .slice(1)
    .map((part) => {
      const lines = part.split("\n").filter(Boolean);
      const isProblem = (line) => /^@(error|warning|note) /.test(line);
      const problems = lines.filter(isProblem).map((line) => line.slice(1));
      return {
        tokens: lines.filter((line) => !isProblem(line) && line !== "@abandoned"),
        problems,
        isAbandoned: lines.includes("@abandoned"),
        isValid: !problems.some((problem) => problem.startsWith("error")),
      };
    });
}

export function preprocess(source, { name = "source.c", ...options } = {}) {
  const path = scratchFile(name, source);
  const [result] = ourTokens([path], options);
  return { ...result, problems: result.problems.map((problem) => problem.replaceAll(`${path}:`, "")) };
}

/** By name, the parameters and the body of each macro that clang or gcc predefines. */
export function peerMacros(target, peer = "clang") {
  const { gcc, gccFlags, clangFlags } = machines[target];
  const [program, ...flags] = peer === "gcc" ? [gcc, ...gccFlags] : ["clang-22", ...clangFlags];
  const lines = runTool(program, [...flags, "-std=gnu17", "-dM", "-E", "-xc", "/dev/null"]);
  const matches = [...lines.matchAll(/^#define (\w+)(\S*) ?(.*)$/gm)];
  return new Map(matches.map(([, name, parameters, body]) => [name, { parameters, body }]));
}

/** Those of a peer's macros that we predefine too, with our tokens for each. */
export function ourMacros(target, macros) {
  const probes = [...macros].map(([name, { parameters }]) => {
    const use = parameters ? `${name}(1)` : name;
    return `#ifdef ${name}\n"${name}" ${use} ;\n#endif\n`;
  });
  const rows = preprocess(probes.join(""), { target })
    .tokens.join(" ")
    .matchAll(/"(\w+)" (.*?) ?;/g);
  return new Map([...rows].map(([, name, body]) => [name, body]));
}

/** A file of our predefined macros, for clang to read first. */
function macrosForClang(target) {
  const plain = { parameters: "" };
  const headers = findFiles(["core/c/headers"], /\.h$/).map((path) => readFileSync(join(root, path), "utf8"));
  const own = ["__passlens__", "__DATE__", "__TIME__", "__TIMESTAMP__", ...headers.join("").match(/__\w+_MIN__/g)];
  const known = new Map([...own.map((name) => [name, plain]), ...peerMacros(target, "gcc"), ...peerMacros(target)]);
  const lines = [...ourMacros(target, known)].map(([name, body]) => {
    const { parameters, body: peerBody } = known.get(name);
    return `#define ${name}${parameters} ${parameters ? peerBody : body}\n`;
  });
  return scratchFile("predefined.h", lines.join(""));
}

const tokenPattern = new RegExp(
  [
    String.raw`(?:u8|[uUL])?"(?:[^"\\\n]|\\.)*"`,
    String.raw`[uUL]?'(?:[^'\\\n]|\\.)*'`,
    `["'].*`,
    String.raw`\.?\d(?:[eEpP][+-]|[\w.$\u0080-\u{10ffff}])*`,
    String.raw`[\w$\u0080-\u{10ffff}]+`,
    String.raw`%:%:|\.\.\.|<<=|>>=|->|\+\+|--|<<|>>|&&|\|\||##|::|<:|:>|<%|%>|%:|[-+*/%&|^<>=!]=|\S`,
  ].join("|"),
  "gu",
);

export const tokensOf = (text) => text.match(tokenPattern) ?? [];

export const refusedByBoth = "both refuse it";

/** Gives a function that says, for each of some files, how we differ from clang: nothing, or a line of text. */
export function comparerWithClang(target = "x86-64") {
  // What each compiler knows of these is its own affair.
  const asked = ["builtin", "attribute", "feature", "extension"].map((kind) => `-D__has_${kind}(name)=1`);
  const clangFlags = [...machines[target].clangFlags, "-std=gnu17", "-E", "-P", "-w", "-undef", "-nostdinc"];
  clangFlags.push("-include", macrosForClang(target), "-idirafter", ourHeaders, ...asked);

  function compare(path, flags, ours) {
    const theirs = tryTool("clang-22", [...clangFlags, ...flags, "-xc", path]);
    if (theirs.status !== 0 || !ours.isValid) {
      const reason = ours.isValid ? /error: .*/.exec(theirs.stderr) : ours.problems.find((p) => p.startsWith("error"));
      return ours.isValid === (theirs.status === 0) ? refusedByBoth : `${path}: only one refuses it: ${reason}`;
    }
    const expected = tokensOf(theirs.stdout.replace(/^\s*#\s*(pragma|ident)\b.*/gm, ""));
    let isInPragma = false;
    const actual = ours.tokens.filter((token) => {
      isInPragma = isInPragma !== (token === "@pragma");
      return !isInPragma && token !== "@pragma";
    });
    const first = [...expected, undefined].findIndex((token, index) => token !== actual[index]);
    const around = (tokens) => tokens.slice(Math.max(first - 4, 0), first + 5).join(" ");
    return first < 0 ? undefined : `${path}: clang has \`${around(expected)}\`, and we have \`${around(actual)}\``;
  }

  return (paths, flags = []) =>
    ourTokens(paths, { target, flags: [...asked, ...flags] }).map((ours, index) => compare(paths[index], flags, ours));
}
