import { demangleCpp } from "./cpp.js";
import { demangleRust } from "./rust.js";

/** A symbol's name in Rust or C++, or else the symbol. Rust comes first, since its older symbols are C++'s too. */
export function demangle(symbol: string): string {
  return demangleRust(symbol) ?? demangleCpp(symbol) ?? symbol;
}
