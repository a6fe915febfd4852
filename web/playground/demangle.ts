// C++ and Rust names. The demangler is fetched when a module first needs it.
let loaded: ((symbol: string) => string) | undefined;
const known = new Map<string, string>();

/** Resolves once `demangle` can do this source's names. If the download fails, they stay as they are. */
export async function prepareDemangler(source: string): Promise<void> {
  if (!loaded && /@"?__?[ZR]/.test(source)) {
    loaded = (await import("../../wasm/demangle/demangle.js").catch(() => undefined))?.demangle;
  }
}

export function demangle(name: string): string {
  if (loaded && name.startsWith("_") && !known.has(name)) {
    known.set(name, loaded(name));
  }
  return known.get(name) ?? name;
}
