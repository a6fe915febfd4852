// Asks z3 whether a rule's result refines its pattern: whether it is undefined only where that is, poison only where
// that is poison too, and otherwise equal. The rules come from the native driver, as the matcher has them.
import { execFile } from "node:child_process";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { findTool, root, runTool, scratchFile } from "../support/tools.mjs";
import { all, any, bits, breachOf, floatSort, isSet, meaningOf, trapOf } from "./terms.mjs";

const driver = resolve(process.env.PASSLENS_NATIVE ?? join(root, "build/native/passlens-native"));

/** Those of a text, or else the built-in ones. */
export function readRules(text) {
  return JSON.parse(runTool(driver, ["rule-nodes", ...(text ? ["--rules", scratchFile("own.rules", text)] : [])]));
}

/** Each way to give the rule's open types these widths. Floats are `half`, and `float` where two must differ. */
function chooseWidths({ types }, widths) {
  const floats = types.filter(({ sort }) => sort === "float").length > 1 ? [16, 32] : [16];
  let choices = [[]];
  for (const { sort, width, leastWidth } of types) {
    const own = width !== 0 ? [width] : sort === "float" ? floats : widths.filter((given) => given >= leastWidth);
    choices = choices.flatMap((earlier) => own.map((next) => [...earlier, next]));
  }
  const isOrdered = (choice) =>
    types.every(({ widerThan }, index) =>
      choice.every((other, at) => !((widerThan >> at) & 1) || choice[index] > other),
    );
  return choices.filter(isOrdered);
}

class Query {
  lines = [];
  /** What must hold for the rule to fire. */
  premises = [];

  constructor(rule, widths) {
    this.rule = rule;
    this.widths = widths;
    for (const flag of new Set(rule.nodes.flatMap((node) => node.optionalFlags))) {
      this.lines.push(`(declare-const ${flag} Bool)`);
    }
  }

  sortOf({ type }) {
    const width = this.widths[type];
    return this.rule.types[type].sort === "float" ? `(_ FloatingPoint ${floatSort(width)})` : `(_ BitVec ${width})`;
  }

  name(label, sort, term) {
    this.lines.push(term ? `(define-fun ${label} () ${sort} ${term})` : `(declare-const ${label} ${sort})`);
    return label;
  }

  flagOf(node, flag) {
    return node.flags.includes(flag) ? "true" : node.optionalFlags.includes(flag) ? flag : "false";
  }

  leaf(node, place) {
    const [sort, width] = [this.sortOf(node), this.widths[node.type]];
    if (node.kind === "number" || node.kind === "float") {
      const asFloat = () => `((_ to_fp ${floatSort(width)}) RNE ((_ to_fp 11 53) ${bits(node.number, 64)}))`;
      return { value: node.kind === "float" ? asFloat() : bits(node.number, width) };
    }
    const value = this.name(`v${place}`, sort);
    if (node.kind === "predicate") {
      const isOfFloats = this.rule.nodes.some(({ name, operands }) => name === "fcmp" && operands[2] === place);
      this.premises.push(isOfFloats ? `(bvult ${value} #x10)` : `(bvult (bvsub ${value} #x10) #x0a)`);
    }
    return { value, poison: node.kind === "value" ? this.name(`p${place}`, "Bool") : "false" };
  }

  /** When an instruction is poison, and when it traps. */
  effectsOf(node, place, parts, value, from) {
    const [name, width, values] = [node.name, this.widths[node.type], parts.map((part) => part.value)];
    const poisons =
      name === "select"
        ? [parts[0].poison, `(ite ${isSet(values[0])} ${parts[1].poison} ${parts[2].poison})`]
        : parts.map((part) => part.poison);
    for (const flag of [...node.flags, ...node.optionalFlags]) {
      poisons.push(`(and ${this.flagOf(node, flag)} ${breachOf(flag, name, values, value, width, from)})`);
    }
    if (/^(shl|lshr|ashr)$/.test(name)) {
      poisons.push(`(bvuge ${values[1]} ${bits(width, width)})`);
    }
    // The result uses it again, with whatever other flags it has.
    if (node.isKept) {
      poisons.push(this.name(`other${place}`, "Bool"));
    }
    const traps = /^[su](div|rem)$/.test(name) ? [parts[1].poison, trapOf(name, values, parts[0].poison, width)] : [];
    return {
      poison: this.name(`p${place}`, "Bool", any(poisons)),
      traps: any([...traps, ...parts.map((part) => part.traps)]),
    };
  }

  operation(node, place) {
    const parts = node.operands.map((operand) => this.visit(operand));
    const [width, from] = [this.widths[node.type], this.widths[this.rule.nodes[node.operands[0]]?.type]];
    const values = [...parts.map((part) => part.value), bits(node.variant, 8)];
    const value = this.name(`v${place}`, this.sortOf(node), meaningOf(node.name, values, width, from));
    const known = parts.map((part) => part.known);
    if (node.kind === "instruction") {
      return { value, known: all(known), ...this.effectsOf(node, place, parts, value, from) };
    }
    if (/^([su](div|rem)|log2)$/.test(node.name)) {
      known.push(`(distinct ${parts.at(-1).value} ${bits(0, width)})`);
    }
    known.push(node.name === "width_of" ? String(from < 2 ** (width - 1)) : "true");
    return { value, known: all(known), poison: node.asksOfValue ? any(parts.map((part) => part.poison)) : "false" };
  }

  /** `known` is false where a calculation is undefined. */
  visit(place) {
    this.seen ??= new Map();
    const node = this.rule.nodes[place];
    if (!this.seen.has(place)) {
      const isOperation = ["instruction", "calculation", "function"].includes(node.kind);
      const made =
        node.kind === "matched"
          ? this.visit(node.operands[0])
          : isOperation
            ? this.operation(node, place)
            : this.leaf(node, place);
      this.seen.set(place, { poison: "false", traps: "false", known: "true", ...made });
    }
    return this.seen.get(place);
  }

  /** What is known of a value says nothing where that is poison. */
  truthOf(place) {
    const node = this.rule.nodes[place];
    if (node.kind === "calculation" && (node.name === "and" || node.name === "or")) {
      return `(${node.name} ${node.operands.map((operand) => this.truthOf(operand)).join(" ")})`;
    }
    const { value, known, poison } = this.visit(place);
    return node.name === "is_defined" ? `(not ${poison})` : `(or ${poison} (and ${known} ${isSet(value)}))`;
  }

  /** Claims of which one always holds, and each of which makes a shift's count or a power of two a number. */
  cases() {
    const { nodes } = this.rule;
    const leafOf = (place) => (nodes[place].kind === "matched" ? nodes[place].operands[0] : place);
    const isLeaf = (place) => ["value", "constant"].includes(nodes[place].kind);
    for (const { name, operands } of nodes) {
      const isPower = name === "is_power_of_2";
      const place = isPower || /^(f?shl|[la]shr)$/.test(name) ? leafOf(operands.at(-1)) : 0;
      if (isLeaf(place)) {
        const width = this.widths[nodes[place].type];
        const numbers = Array.from({ length: width }, (_, count) => (isPower ? 1n << BigInt(count) : count));
        const claims = numbers.map((number) => `(= v${place} ${bits(number, width)})`);
        return [...claims, `(not ${any(claims)})`];
      }
    }
    return ["true"];
  }

  /** It is satisfiable just where the rule is wrong. */
  text() {
    const { nodes, condition } = this.rule;
    const [before, after] = [this.visit(0), this.visit(nodes.length - 1)];
    const premises = [condition ? this.truthOf(condition) : "true", after.known, `(not ${before.traps})`];
    const signless = this.flagOf(nodes[0], "nsz");
    const areZeros =
      signless === "false" ? "false" : `(and ${signless} (fp.isZero ${before.value}) (fp.isZero ${after.value}))`;
    const isSame = `(and (not ${after.poison}) (or (= ${before.value} ${after.value}) ${areZeros}))`;
    const refines = `(and (not ${after.traps}) (or ${before.poison} ${isSame}))`;
    return `${this.lines.join("\n")}\n(assert ${all([...this.premises, ...premises])})\n(assert (not ${refines}))\n`;
  }
}

export const isNarrow = ({ text }) => text.includes("[narrow]");

/** Gives each query its `answer`: "unsat" if all its claims have that, and otherwise the first other. */
async function solve(queries, seconds, claimsOf) {
  const count = availableParallelism();
  const shares = Array.from({ length: count }, (_, share) => queries.filter((_query, at) => at % count === share));
  const answered = shares.map(async (share) => {
    const scripts = share.map(({ query }) => {
      const text = query.text();
      const solver = `(try-for (then simplify propagate-values default) ${seconds * 1000})`;
      const checks = claimsOf(query).map(
        (claim) => `(push)\n${text}(assert ${claim})(check-sat-using ${solver})(pop)\n`,
      );
      return `${checks.join("")}(echo "end")\n`;
    });
    const { stdout } = await promisify(execFile)(findTool("z3"), [scratchFile("proofs.smt2", scripts.join(""))]);
    const answers = stdout.split("\nend\n");
    for (const [at, entry] of share.entries()) {
      entry.answer = answers[at].split("\n").find((answer) => answer !== "unsat") ?? "unsat";
    }
  });
  await Promise.all(answered);
}

/** Gives { name, widths, answer } for each rule and choice of widths. The answer of a proof is "unsat". */
export async function prove(rules, seconds = 120) {
  const queries = rules.flatMap((rule) => {
    const choices = chooseWidths(rule, isNarrow(rule) ? [3, 4, 6] : [8, 32, 64]);
    if (choices.length === 0) {
      throw new Error(`${rule.name} takes none of the widths`);
    }
    return choices.map((widths) => ({ name: rule.name, widths, query: new Query(rule, widths) }));
  });
  await solve(queries, 0.5, () => ["true"]);
  const hard = queries.filter(({ answer }) => answer === "unknown");
  await solve(hard, seconds, (query) => query.cases());
  return queries.map(({ name, widths, answer }) => ({ name, widths, answer }));
}
