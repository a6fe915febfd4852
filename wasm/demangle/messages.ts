// This needs none of the demangler's tables, so a host can load those only when a message has such a symbol.

/** The diagnostics, with each symbol of C++ or Rust as its source names it. */
export function withSourceNames<Said extends { message: string }>(
  diagnostics: readonly Said[],
  demangle: (symbol: string) => string,
): Said[] {
  const rename = (whole: string, quoted?: string, plain?: string, inPtx?: string) => {
    const symbol = quoted ?? plain ?? inPtx ?? "";
    const name = demangle(symbol);
    return name === symbol ? whole : `'${name}'`;
  };
  return diagnostics.map((said) => ({
    ...said,
    message: said.message.replace(/@(?:"(_[ZR][^"]+)"|(_[ZR]\w+))|'(_[ZR]\w+)'/g, rename),
  }));
}
