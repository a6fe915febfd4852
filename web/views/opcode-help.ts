// Finds a mnemonic's help in its target's table of opcodes.
import type { TargetInfo } from "passlens";

const armConditions = "eq|ne|hs|lo|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le";
const anyCondition = `(?:${armConditions}|n?[abglzeopsc]e?)`;

/** What printers write for copies, jumps and frames, which have no row in a table. Many rows may share a mnemonic. */
const commonHelp: [RegExp, string][] = [
  [
    /^(?:mov[bwlq]?|movap[sd]|fmov|vmov)$/,
    "Copies a value: between registers, from a constant, or on x86 to or from memory.",
  ],
  [/^(?:jmp|b)$/, "Goes to a label."],
  [/^(?:ldr|ldur|vldr)$/, "Loads a register from memory."],
  [/^(?:str|stur|vstr)$/, "Stores a register to memory."],
  [/^v?pushq?$/, "Saves registers on the stack."],
  [/^v?popq?$/, "Restores registers from the stack. On ARM, restoring pc returns."],
  [/^(?:retq?|bx)$/, "Returns to the caller, or with another register than lr, goes to the address in it."],
];

/** A format's first word as a pattern. Braces hold `a|b` for a choice, c or n for a condition, or else a suffix. */
function patternOf(line: string): string {
  const [word] = /^(?:lock |rep )?(?:\{[^}]*\}|[^\s{])*/.exec(line) ?? [""];
  return word.replace(/^(?:lock|rep) /, "").replace(/\{([^}]*)\}|\W/g, (whole, inside?: string) => {
    if (inside === undefined) {
      return `\\${whole}`;
    }
    if (inside.includes("|")) {
      return `(?:${inside.replace(/[^\w|]/g, "\\$&")})`;
    }
    return /^[cn]$/.test(inside) ? anyCondition : "(?:[bwlqdtxh]|[sp][sd]|[su]?\\d+|(?:\\.[\\w.]*)|(?<=\\.)[\\w.]+)?";
  });
}

export class OpcodeHelp {
  readonly #rows: { pattern: RegExp; help: string; isWhole: boolean }[];

  constructor({ opcodes }: TargetInfo) {
    this.#rows = opcodes.flatMap(({ format, help }) => {
      const lines = format.split(";").filter(Boolean);
      const isWhole = lines.length === 1;
      return lines.map((line) => ({ pattern: new RegExp(`^${patternOf(line.trim())}$`), help, isWhole }));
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
