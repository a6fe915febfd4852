// The shape of the options' tables, which are made from core/schema/options.json.

export interface OptionRule {
  /** A list is of names: an array, or one text with commas. */
  type: "switch" | "number" | "text" | "list";
  /** Such as `--print-after`. */
  flag: string;
  most?: number;
  choices?: string[];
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
