// Pictures of one warp: its lanes on sectors or on banks, and their ways at a branch. Colours come from a palette's properties.
import { escapeMarkup } from "./highlight.js";

const laneCount = 32;
const pitch = 20;
const width = laneCount * pitch;
const sectorBytes = 32;
const bankBytes = 4;
const [laneTop, boxHeight, memoryTop] = [1, 16, 64];

type Colour = "loop" | "heat" | "border";

function lanesIn(mask: number): number[] {
  return Array.from({ length: laneCount }, (_, lane) => lane).filter((lane) => (mask >>> lane) & 1);
}

function box(x: number, y: number, length: number, colour: Colour, label: string | number, hint = ""): string {
  const paint = `fill:var(--code-${colour});fill-opacity:${colour === "border" ? 0 : 0.22};stroke:var(--code-${colour})`;
  const ink = `fill:var(--code-${colour === "border" ? "comment" : "plain"})`;
  return (
    `<g>${hint && `<title>${hint}</title>`}<rect x="${x + 1}" y="${y}" width="${length - 2}" height="${boxHeight}" rx="3" style="${paint}"/>` +
    `<text x="${x + length / 2}" y="${y + 12}" style="${ink}">${label}</text></g>`
  );
}

function laneRow(colourOf: (lane: number) => Colour): string {
  return Array.from({ length: laneCount }, (_, lane) => box(lane * pitch, laneTop, pitch, colourOf(lane), lane)).join(
    "",
  );
}

function wire(lane: number, x: number): string {
  return `<path d="M${(lane + 0.5) * pitch} ${laneTop + boxHeight}L${x} ${memoryTop}" style="stroke:var(--code-edge);stroke-opacity:.6"/>`;
}

function picture(label: string, height: number, parts: readonly string[]): string {
  const style = `width:100%;max-width:${width}px;font:10px system-ui,sans-serif;text-anchor:middle`;
  return `<svg viewBox="0 0 ${width} ${height}" role="img" aria-label="${escapeMarkup(label)}" style="${style}">${parts.join("")}</svg>`;
}

/** The lanes that took part, each with its address. */
interface Request {
  lanes: number;
  addresses: readonly number[];
}

/** Only the sectors that are touched are drawn, in their order, each filled where it is used. */
export function renderSectors({ lanes, addresses }: Request, bytes: number): string {
  const sectorOf = (address: number) => Math.floor(address / sectorBytes);
  const sectors = [...new Set(addresses.map(sectorOf))].sort((left, right) => left - right);
  const length = Math.min(width / sectors.length, 8 * pitch);
  const start = (width - length * sectors.length) / 2;
  const xOf = (address: number) =>
    start + sectors.indexOf(sectorOf(address)) * length + 1 + ((address % sectorBytes) / sectorBytes) * (length - 2);
  const used = (Math.min(bytes, sectorBytes) / sectorBytes) * (length - 2);
  const active = lanesIn(lanes);
  return picture(`${active.length} lanes on ${sectors.length} sectors`, memoryTop + boxHeight + 1, [
    laneRow((lane) => (active.includes(lane) ? "loop" : "border")),
    ...active.map((lane, index) => wire(lane, xOf(addresses[index]) + used / 2)),
    ...[...new Set(addresses)].map(
      (address) =>
        `<rect x="${xOf(address)}" y="${memoryTop}" width="${used}" height="${boxHeight}" style="fill:var(--code-loop);fill-opacity:.5"/>`,
    ),
    ...sectors.map((sector, index) =>
      box(start + index * length, memoryTop, length, "border", "", `sector +${sector - sectors[0]}`),
    ),
  ]);
}

/** Under each bank stand the different words that are asked of it, each with its first lane. */
export function renderBanks({ lanes, addresses }: Request, bytes: number): string {
  const mostRows = 6;
  const active = lanesIn(lanes);
  const length = Math.min(Math.max(bytes / bankBytes, 1), laneCount) * pitch;
  const words = addresses.map((address) => Math.floor(address / bankBytes));
  const byBank = Array.from({ length: laneCount }, (_, bank) => [
    ...new Set(words.filter((word) => word % laneCount === bank)),
  ]);
  const depth = Math.max(...byBank.map((own) => own.length));
  // Wider accesses take several rows at best.
  const colour = (own: readonly number[]) => (own.length > Math.max(bytes / bankBytes, 1) ? "heat" : "loop");
  const topOf = (row: number) => memoryTop + (row + 1) * (boxHeight + 2);
  const cells = byBank.flatMap((own, bank) =>
    own.slice(0, mostRows).map((word, row) => {
      const isCut = row === mostRows - 1 && own.length > mostRows;
      const label = isCut ? `+${own.length - row}` : active[words.indexOf(word)];
      return box(
        bank * pitch,
        topOf(row),
        length,
        colour(own),
        label,
        isCut ? `${own.length} words in all` : `lane ${label}`,
      );
    }),
  );
  return picture(`${active.length} lanes, with up to ${depth} words in one bank`, topOf(Math.min(depth, mostRows)), [
    laneRow((lane) => (active.includes(lane) ? "loop" : "border")),
    ...active.map((lane, index) => wire(lane, ((words[index] % laneCount) + 0.5) * pitch)),
    ...byBank.map((_, bank) => box(bank * pitch, memoryTop, pitch, "border", bank, `bank ${bank}`)),
    ...cells,
  ]);
}

/** The lanes that go on are in the first row, and those that jump in the second. */
export function renderSplit({ lanes, leaving }: { lanes: number; leaving: number }): string {
  const [goingOn, jumping] = [lanesIn(lanes & ~leaving), lanesIn(leaving)];
  const second = laneTop + boxHeight + 4;
  return picture(`${goingOn.length} lanes go on, and ${jumping.length} jump`, second + boxHeight + 1, [
    laneRow((lane) => (goingOn.includes(lane) ? "loop" : "border")),
    ...jumping.map((lane) => box(lane * pitch, second, pitch, "heat", lane)),
  ]);
}
