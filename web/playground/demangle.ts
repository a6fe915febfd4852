/// <reference types="vite/client" />
// C++ and Rust names. Each language's demangler is fetched when a module first needs it.
// @ts-expect-error: the package types only its entry, which needs a bundler that imports wasm.
import * as glue from "gecko-profiler-demangle/index_bg.js";
import wasmUrl from "gecko-profiler-demangle/index_bg.wasm?url";

type Demangler = (name: string) => string | undefined;

interface Language {
  /** What its symbols start with. */
  pattern: string;
  load(): Promise<Demangler>;
  loading?: Promise<void>;
  demangle?: Demangler;
}

/** The Firefox profiler's package holds Rust's own demangler. */
async function loadRust(): Promise<Demangler> {
  const bytes = await (await fetch(wasmUrl)).arrayBuffer();
  const { instance } = await WebAssembly.instantiate(bytes, { "./index_bg.js": glue });
  glue.__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();
  return (name) => {
    try {
      const result: string = glue.demangle_any(name);
      // A name that it cannot read comes back without its underscore.
      return name.endsWith(result) ? undefined : result.replace(/::h[\da-f]{16}$/, "");
    } catch {
      return undefined;
    }
  };
}

/** Rust comes first, since its older symbols are C++'s with a hash at the end. */
const languages: Language[] = [
  { pattern: String.raw`_{1,2}(?:R|ZN[\w$.]*17h[\da-f]{16}E)`, load: loadRust },
  { pattern: "_{1,2}Z", load: async () => (await import("../demangle/cpp.js")).demangleCpp },
];

const known = new Map<string, string>();

/** Resolves once `demangle` can do this source's names. If a download fails, they stay as they are. */
export async function prepareDemangler(source: string): Promise<void> {
  const needed = languages.filter(({ pattern, demangle }) => !demangle && new RegExp(`@"?${pattern}`).test(source));
  for (const language of needed) {
    language.loading ??= language.load().then(
      (loaded) => {
        language.demangle = loaded;
      },
      () => {
        language.loading = undefined;
      },
    );
  }
  await Promise.all(needed.map(({ loading }) => loading));
}

export function demangle(name: string): string {
  if (name.startsWith("_") && !known.has(name)) {
    const language = languages.find(({ pattern }) => new RegExp(`^${pattern}`).test(name));
    if (language?.demangle) {
      known.set(name, language.demangle(name) ?? name);
    }
  }
  return known.get(name) ?? name;
}
