// C++ and Rust names. The demangler is fetched when a module first needs it.
import { signal } from "@preact/signals-core";
import type { Reading } from "../state/reading.js";

const unchanged = (name: string) => name;

/** Until the demangler has come, or if its download fails, names stay as they are. */
export const demangler = signal(unchanged);

export async function prepareDemangler({ source, language }: Reading): Promise<void> {
  const isNeeded = demangler.peek() === unchanged && (language === "cuda" || /@"?__?[ZR]/.test(source));
  const loaded = isNeeded && (await import("../../wasm/demangle/demangle.js").catch(() => undefined));
  if (loaded) {
    const known = new Map<string, string>();
    demangler.value = (name) => {
      if (name.startsWith("_") && !known.has(name)) {
        known.set(name, loaded.demangle(name));
      }
      return known.get(name) ?? name;
    };
  }
}
