// C that the tests of the hosts share.
export const weigh = `long weigh(const int *items, long index, int scale) {
  int product = items[index + 1] * scale;
  return product / 12345 + (index << 3);
}
`;

export const divide = `int divide(int a, int b) {
  int twice = a * 2;
  return twice / (b - 3);
}
`;

export const fill = `extern "C" __global__ void fill(int *out, int n) {
  int i = threadIdx.x;
  if (i < n)
    out[i] = i * i;
}
`;

/** The text of a span that lies on one line. */
export function textOf(source, { line, column, endColumn }) {
  return [...source.split("\n")[line - 1]].slice(column - 1, endColumn - 1).join("");
}
