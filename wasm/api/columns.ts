/** The part of a line that comes before a diagnostic's column, which counts characters and not UTF-16 units. */
export function textBeforeColumn(line: string, column: number): string {
  return [...line.slice(0, 2 * column)].slice(0, Math.max(column - 1, 0)).join("");
}
