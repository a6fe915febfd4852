/// <reference types="vite/client" />
// C++ and Rust names, by the Firefox profiler's demangler. It is fetched when a module first needs it.
// @ts-expect-error: the package types only its entry, which needs a bundler that imports wasm.
import * as glue from "gecko-profiler-demangle/index_bg.js";
import wasmUrl from "gecko-profiler-demangle/index_bg.wasm?url";

const known = new Map<string, string>();
let loading: Promise<void> | undefined;
let isLoaded = false;

async function load(): Promise<void> {
  const bytes = await (await fetch(wasmUrl)).arrayBuffer();
  const { instance } = await WebAssembly.instantiate(bytes, { "./index_bg.js": glue });
  glue.__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();
  isLoaded = true;
}

/** Resolves once `demangle` can do this source's names. If the download fails, they stay as they are. */
export async function prepareDemangler(source: string): Promise<void> {
  if (!isLoaded && /@"?_{1,2}[ZR]/.test(source)) {
    loading ??= load().catch(() => {
      loading = undefined;
    });
    await loading;
  }
}

export function demangle(name: string): string {
  if (!isLoaded || !/^_{1,2}[ZR]/.test(name)) {
    return name;
  }
  if (!known.has(name)) {
    // A name that makes the demangler trap is not tried again.
    known.set(name, name);
    try {
      const result: string = glue.demangle_any(name);
      // A name that it cannot read comes back without its underscore.
      known.set(name, name.endsWith(result) ? name : result.replace(/::h[\da-f]{16}$/, ""));
    } catch {}
  }
  return known.get(name) ?? name;
}
