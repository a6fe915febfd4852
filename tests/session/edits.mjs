// Random edits of IR, as typing makes them: most stay inside a body, and many leave the text broken for a while.
import assert from "node:assert/strict";
import { randomSource } from "../generate/tangled.mjs";

const edits = [
  (line, random) => line.replace(/(i32|i64) \d+/, `$1 ${random.below(70)}`),
  (line, random) => line.replace(/, \d+$/, `, ${random.below(9)}`),
  (line, random) => line.replace(/\b(add|sub|mul)\b/, random.pick(["add", "sub", "mul"])),
  (line, random) => line.replace(/icmp \w+/, `icmp ${random.pick(["eq", "ne", "slt", "ugt"])}`),
  (line) => `${line}\n  ; a note\n`,
  (line) => (/^ {2}(store|call void)/.test(line) ? "" : line),
  (line) => (/^ {2}(store|call void)/.test(line) ? `${line}\n${line}` : line),
  (line, random) =>
    /^ {2}store/.test(line) ? `  %spare${random.below(999)} = alloca [${random.below(99)} x i256]\n${line}` : line,
  (line, random) =>
    line.replace(/^ {2}call void (.*?)( #\d+)?$/, `  call void $1 ${random.pick(["cold", "noinline", ""])}`),
  (line) => line.replace(/, !tbaa !\d+/, ", !nontemporal !{i32 1}"),
  (line) => line.replace("define internal", "define"),
];

const slips = [
  (line, random) => line.slice(0, random.below(line.length + 1)),
  (line) => line.replace(/%[\w.]+$/, "%missing"),
  (line) => line.replace(/@[\w.]+/, "@missing"),
  (line) => line.replace(/i32/, "%struct.Missing"),
  (line) => `${line}\n}`,
];

const withoutTimes = (result) => JSON.stringify(result, (key, value) => (key === "milliseconds" ? 0 : value));

/** Everything that a page asks about one function. */
function view(compiler, source, options) {
  const given = { ...options, remarks: true, mapLines: true };
  const trace = compiler.trace(source, given);
  const others = [{ emit: "ir" }, { target: "armv7" }].map((more) => compiler.compile(source, { ...given, ...more }));
  const last = trace.steps.findLast(({ kind }) => kind === "ir")?.index ?? 0;
  return withoutTimes([compiler.outline(source), trace, compiler.snapshot(source, given, last), others]);
}

/** `kept` sees each text in turn, and `fresh` is made to forget each. Gives how many of the texts were valid. */
export function checkEdits({ kept, fresh }, source, seed, count) {
  const random = randomSource(seed);
  const { functions } = kept.outline(source);
  let [lines, place, validCount] = [source.split("\n"), 0, 0];
  for (let step = 0; step < count; step += 1) {
    place = step === 0 || random.chance(20) ? random.below(functions.length) : place;
    const { name, line, lastLine } = kept.outline(lines.join("\n")).functions[place];
    const changed = [...lines];
    for (let tries = 0, at = 0; tries < 50 && changed[at] === lines[at]; tries += 1) {
      at = line - 1 + random.below(lastLine - line + 1);
      changed[at] = random.pick(random.chance(20) ? slips : edits)(lines[at], random);
    }
    const text = changed.join("\n");
    const options = {
      function: random.chance(70) ? name : random.pick(functions).name,
      target: random.pick(["x86-64", "aarch64", "ptx"]),
    };
    fresh.outline("");
    assert.equal(view(kept, text, options), view(fresh, text, options), `seed ${seed}, step ${step}`);
    if (fresh.outline(text).status === "ok") {
      lines = text.split("\n");
      validCount += 1;
    }
  }
  return validCount;
}

// Constants, ARMv7's words that hold addresses, and files are numbered among those of the functions on show.
const codeOf = (text) =>
  text
    .replace(/\.LC\d+|\.Lpointer\d+|\.loc\t\d+/g, "")
    .match(/^(\t[^.].*|[.$]L\w+:)/gm)
    ?.join("\n") ?? "";

/** Each function alone must have the code that it has in the whole module. Gives how many were compared. */
export function checkAgainstWhole(compiler, source, options) {
  const whole = compiler.compile(source, { ...options, mapLines: true });
  const code = codeOf(whole.output);
  const survivors = compiler.outline(compiler.compile(source, { ...options, emit: "ir" }).output).functions;
  const own = whole.status === "ok" ? survivors.filter(({ reach }) => reach !== "borrowed") : [];
  for (const { name } of own) {
    const alone = compiler.compile(source, { ...options, function: name });
    const body = codeOf(
      alone.output.slice(Math.max(alone.output.search(/^[\w"{][^\n]*:$|^\{$/m), 0)).split(/^\t\.size|^\}/m)[0],
    );
    assert.ok(body !== "" && code.includes(body), `@${name} with ${JSON.stringify(options)}`);
  }
  return own.length;
}
