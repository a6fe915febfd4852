// What a launch's accesses cost, for the ends of the lines of PTX.
import type { MemoryAccess } from "passlens";
import { keyOf } from "passlens/render";
import { groupAccesses, perRequest } from "../../../wasm/api/traffic.js";
import { countOf } from "../common/dom.js";
import type { AssemblyLine } from "./assembly-view.js";

const accessKinds: Record<string, MemoryAccess["kind"]> = { ld: "load", st: "store", atom: "atomic", red: "atomic" };

/** A launch numbers the lines of the whole module's PTX, so a line here is known by its place in the input. */
export function costNotes(accesses: readonly MemoryAccess[]) {
  const groups = groupAccesses(accesses);
  return (line: AssemblyLine) => {
    const [, opcode, qualifiers = ""] = /^\s*(?:@\S+\s+)?(ld|st|atom|red)(\.\S+)/.exec(line.text) ?? [];
    const [, space] = /\.(global|shared|param|local|const)\b/.exec(qualifiers) ?? [];
    const found = groups.find(
      (access) =>
        access.kind === accessKinds[opcode] &&
        access.space === (space ?? access.space) &&
        keyOf(access) === keyOf(line),
    );
    const count = found && perRequest(found, found.transactions);
    return count ? countOf(count, found.space === "global" ? "sector" : "round") : undefined;
  };
}
