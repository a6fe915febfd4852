import { Reader } from "./reader.js";
import { Writer } from "./writer.js";

/** What c++filt gives for a C++ symbol. Nothing for one that cannot be read, or is nested too deeply for the stack. */
export function demangleCpp(symbol: string): string | undefined {
  try {
    return new Writer().text(new Reader(symbol).symbol());
  } catch {
    return undefined;
  }
}
