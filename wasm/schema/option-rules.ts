// The shape of the options' tables, which are made from core/schema/options.json.

export interface OptionRule {
  /** A list is of names: an array, or one text with commas. Texts are an array, or just one. */
  type: "switch" | "number" | "text" | "list" | "texts";
  /** Such as `--print-after`. */
  flag: string;
  /** Its usual flag, which the value may follow at once, as in `-DNAME`. */
  letter?: string;
  most?: number;
  choices?: string[];
  /** Those that have a flag each. */
  numbers?: number[];
  default?: string | number;
}

/** What only the command line needs. */
export interface OptionFlag {
  help: string;
  /** The placeholder in the help. Without one, only a switch has a flag of its own name. */
  value?: string;
  aliases?: string[];
  /** Flags that each stand for a value. */
  switches?: Record<string, { sets: string | number; help?: string }>;
  shapesOnlyOutput?: boolean;
  /** The flag names a file that holds the text. */
  isFile?: boolean;
}
