// RFC 3492's decoding, in which Rust writes a name that is not ASCII.
import { Unreadable } from "./tree.js";

const digits = "abcdefghijklmnopqrstuvwxyz0123456789";
const [base, leastThreshold, mostThreshold, skew, firstDamping] = [digits.length, 1, 26, 38, 700];

function biasAfter(distance: number, length: number, isFirst: boolean): number {
  let rest = Math.floor(distance / (isFirst ? firstDamping : 2));
  rest += Math.floor(rest / length);
  let bias = 0;
  for (; rest > ((base - leastThreshold) * mostThreshold) / 2; bias += base) {
    rest = Math.floor(rest / (base - leastThreshold));
  }
  return bias + Math.floor(((base - leastThreshold + 1) * rest) / (rest + skew));
}

/** Each number in `insertions` says both which letter comes next in the alphabet's order, and where it goes. */
export function decodePunycode(ascii: string, insertions: string): string {
  const letters = [...ascii];
  let [codePoint, place, bias] = [128, 0, 72];
  for (let at = 0; at < insertions.length; ) {
    let [distance, weight] = [0, 1];
    for (let level = base; ; level += base) {
      const digit = digits.indexOf(insertions[at++]);
      if (digit < 0 || weight > 2 ** 32) {
        throw new Unreadable();
      }
      distance += digit * weight;
      const threshold = Math.min(Math.max(level - bias, leastThreshold), mostThreshold);
      if (digit < threshold) {
        break;
      }
      weight *= base - threshold;
    }
    const length = letters.length + 1;
    bias = biasAfter(distance, length, length === ascii.length + 1);
    codePoint += Math.floor((place + distance) / length);
    place = (place + distance) % length;
    letters.splice(place++, 0, String.fromCodePoint(codePoint));
  }
  return letters.join("");
}
