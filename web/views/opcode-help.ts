// Finds a mnemonic's help in its target's table of opcodes.
import type { TargetInfo } from "passlens";

const armConditions = "eq|ne|hs|lo|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le";
const x86Conditions = "n?[abglzeopsc]e?";

/** What printers write for copies, jumps and frames, which have no row in a table. Many rows may share a mnemonic. */
const commonHelp: [RegExp, string][] = [
  [
    /^(?:mov[bwlqd]?|mov(?:[au]p|s)[sd]|fmov|vmov)$/,
    "Copies a value: between registers, from a constant, or on x86 to or from memory.",
  ],
  [/^(?:movk|movt)$/, "Sets 16 bits of a register, and keeps the others."],
  [/^(?:movz|movn|mvn)$/, "Sets a register to a constant or another's value; movn and mvn invert its bits."],
  [/^(?:jmp|b)$/, "Goes to a label."],
  [/^(?:ldr|ldur|vldr)$/, "Loads a register from memory."],
  [/^(?:str|stur|vstr)$/, "Stores a register to memory."],
  [/^v?pushq?$/, "Saves registers on the stack."],
  [/^v?popq?$/, "Restores registers from the stack. On ARM, restoring pc returns."],
  [/^(?:retq?|bx)$/, "Returns to the caller, or with another register than lr, goes to the address in it."],
];

/** What the fields that stand in mnemonics become. Any other is taken for a run of suffixes that start with a dot. */
const fields = new Map(
  Object.entries({
    s: "[bwlq]?",
    p: "[sp][sd]",
    l: "[bwdq]",
    pair: "(?:bw|wd|q?dq)",
    x87: "[slt]?",
    m: "[bh]?",
    signed: "[bhw]",
    t: "\\d+",
    lane: "[su]?\\d+",
    z: "n?z",
    nz: "n?z",
  }),
);

/** A line's first word as a pattern. Braces hold a field, or `a|b` for a choice. */
function patternOf(line: string, conditions: string): RegExp {
  const [word] = /^(?:\{[^}]*\}|[^\s{])*/.exec(line) ?? [""];
  const pattern = word.replace(/\{([^}]*)\}|\W/g, (whole, inside?: string) => {
    if (inside === undefined) {
      return `\\${whole}`;
    }
    const choices = /^[cn]$/.test(inside) ? conditions : inside.includes("|") && inside.replace(/[^\w|]/g, "\\$&");
    return choices ? `(?:${choices})` : (fields.get(inside) ?? "(?:\\..*)?");
  });
  return new RegExp(`^${pattern}$`);
}

export class OpcodeHelp {
  readonly #rows: { pattern: RegExp; help: string; isWhole: boolean }[];

  constructor({ name, opcodes }: TargetInfo) {
    const conditions = name === "x86-64" ? x86Conditions : armConditions;
    this.#rows = opcodes.flatMap(({ format, help }) => {
      const lines = format.split(";").filter((line) => !/^(?:lock|rep|)$/.test(line));
      const isWhole = lines.length === 1;
      return lines.map((line) => ({ pattern: patternOf(line.trim(), conditions), help, isWhole }));
    });
  }

  /** Every meaning that the mnemonic has. One with a condition or with suffixes falls back on the plain one. */
  describe(mnemonic: string): string | undefined {
    const common = commonHelp.find(([pattern]) => pattern.test(mnemonic));
    const rows = this.#rows.filter(({ pattern }) => pattern.test(mnemonic));
    const meanings = [...new Set(rows.filter(({ isWhole }) => isWhole).map(({ help }) => help))];
    if (common || meanings.length > 0) {
      return common?.[1] ?? meanings.slice(0, 3).join(" Or: ");
    }
    const conditional = new RegExp(`^(.+?)(${armConditions})(\\..*)?$`).exec(mnemonic);
    const plain = conditional && this.describe(conditional[1] + (conditional[3] ?? ""));
    if (plain) {
      return `Only if the flags say "${conditional[2]}": ${plain}`;
    }
    if (rows.length > 0) {
      return `One step of a sequence, which as a whole: ${rows[0].help}`;
    }
    return mnemonic.includes(".") ? this.describe(mnemonic.slice(0, mnemonic.lastIndexOf("."))) : undefined;
  }
}
