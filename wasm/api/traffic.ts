// A launch's accesses by their place in the input, and in words.
import { keyOf } from "../render/places.js";
import type { MemoryAccess } from "./launch-types.js";

const wasteOf = ({ transactions, leastTransactions, requests }: MemoryAccess) =>
  (transactions - leastTransactions) / requests;

/** Unrolling and inlining make several instructions of one access. The sample and the PTX line are those of the worst. */
export function groupAccesses(accesses: readonly MemoryAccess[]): MemoryAccess[] {
  const groups = new Map<string, MemoryAccess[]>();
  for (const access of accesses) {
    const place = access.line > 0 || access.span ? keyOf(access) : `PTX ${access.ptxLine}`;
    const key = [place, access.space, access.kind, access.bytes].join();
    const known = groups.get(key) ?? [];
    groups.set(key, known);
    known.push(access);
  }
  const totals = [...groups.values()].map((group) => {
    const [worst] = group.toSorted(
      (left, right) => Number(!left.sample) - Number(!right.sample) || wasteOf(right) - wasteOf(left),
    );
    const sum = (key: "requests" | "transactions" | "leastTransactions") =>
      group.reduce((total, access) => total + access[key], 0);
    return {
      ...worst,
      requests: sum("requests"),
      transactions: sum("transactions"),
      leastTransactions: sum("leastTransactions"),
    };
  });
  return totals.sort((left, right) => left.line - right.line || left.ptxLine - right.ptxLine);
}

/** A start that is off a sector's edge costs one more, which is not worth a word. */
export function isWasteful({ transactions, leastTransactions, requests, space }: MemoryAccess): boolean {
  return transactions > leastTransactions + (space === "global" ? requests : 0);
}

export function perRequest({ requests }: MemoryAccess, total: number): number {
  return Number((total / requests).toFixed(1));
}

/** Such as `32 sectors, for 4` or `1 round`. */
export function describeCost(access: MemoryAccess): string {
  const [taken, least] = [access.transactions, access.leastTransactions].map((total) => perRequest(access, total));
  const unit = `${access.space === "global" ? "sector" : "round"}${taken === 1 ? "" : "s"}`;
  return `${taken} ${unit}${taken > least ? `, where ${least} would do` : ""}`;
}

export function describeAccess(access: MemoryAccess): string {
  const fault = access.space === "global" ? "uncoalesced" : "bank conflict";
  return `${isWasteful(access) ? `${fault}: ` : ""}each ${access.space} ${access.kind} of a warp takes ${describeCost(access)}`;
}
