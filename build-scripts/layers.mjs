// Holds the direction of includes and imports, and keeps the names of targets out of `core`.
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { findFiles, root } from "./shell.mjs";

/**
 * From the bottom up. A file belongs to the deepest of these that holds it, and may use that folder and those of the
 * rows above its own. The folders of one row may not use each other.
 */
const layers = [
  ["core/support"],
  ["core/ir", "core/schema"],
  ["core/text", "core/description", "core/analysis", "core/c"],
  ["core/rules", "core/translation"],
  ["core/verify", "core/transform", "core/interpret"],
  ["core/passes", "core/legalize"],
  ["core/machine"],
  ["core/pipeline"],
  ["targets/systems"],
  ["targets/arm"],
  ["targets/x86_64", "targets/aarch64", "targets/armv7", "targets/ptx"],
  ["targets"],
  ["wasm/bindings", "wasm/demangle", "wasm/schema"],
  ["wasm/render"],
  ["wasm/log"],
  ["wasm/api"],
  ["wasm/cli", "web/state", "web/offline"],
  ["web/steps", "web/documents", "web/examples"],
  ["web/views"],
  ["web/controller"],
  ["web/playground", "web/embed"],
  ["web/markdown"],
  ["web"],
];

const targetName = /"(x86[-_]64|i[3-6]86|aarch64|arm(64|v\d\w*)?|thumb\w*|(nv)?ptx(64)?)(-[\w-]*)?"/;

/** @param {string} path */
function layerOf(path) {
  for (let folder = posix.dirname(path); folder !== "."; folder = posix.dirname(folder)) {
    const height = layers.findIndex((row) => row.includes(folder));
    if (height >= 0) {
      return { folder, height };
    }
  }
  return undefined;
}

/**
 * The project's files that a file names. The headers that the build makes have no folder.
 * @param {string} path
 * @param {string} text
 */
function usedBy(path, text) {
  if (/\.(h|cpp)$/.test(path)) {
    return [...text.matchAll(/^\s*#include "(.+\/.+)"/gm)].map(([, name = ""]) => name);
  }
  const imports = [...text.matchAll(/\b(?:from|import)\s*\(?"(\.[^"]+)"/g)];
  // The page takes the API from where the build puts it.
  return imports.map(([, name = ""]) => posix.join(posix.dirname(path), name).replace(/^dist\//, "wasm/"));
}

/**
 * A description of each cycle that a search of the folders meets.
 * @param {Map<string, Map<string, string>>} uses By two folders, one case of the first using the second.
 */
function findCycles(uses) {
  /** @type {string[]} */
  const cycles = [];
  const finished = new Set();
  /** @param {string[]} trail */
  function extend(trail) {
    const last = trail.at(-1) ?? "";
    for (const next of finished.has(last) ? [] : (uses.get(last)?.keys() ?? [])) {
      if (trail.includes(next)) {
        const cycle = trail.slice(trail.indexOf(next));
        const cases = cycle.map((folder, index) => uses.get(folder)?.get(cycle[index + 1] ?? next));
        cycles.push(`folders form a cycle: ${cases.join("; ")}`);
      } else {
        extend([...trail, next]);
      }
    }
    finished.add(last);
  }
  for (const folder of uses.keys()) {
    extend([folder]);
  }
  return cycles;
}

/**
 * Two C++ types of one name compile and link, and then silently share their inline functions.
 * @param {Map<string, string>} files
 */
function findTwinTypes(files) {
  const faults = [];
  /** @type {Map<string, string>} */
  const homes = new Map();
  for (const [path, text] of [...files].filter(([name]) => /\.(h|cpp)$/.test(name) && !name.includes("/headers/"))) {
    /** @type {string[]} */
    const spaces = [];
    const outermost =
      /^namespace ?([\w:]*) \{|^\} {2}\/\/ namespace|^(?:struct|class|enum(?: class)?) (\w+)(?: [^;\n]*)? \{/gm;
    for (const [, space, type] of text.matchAll(outermost)) {
      if (space !== undefined) {
        spaces.push(space);
      } else if (!type) {
        spaces.pop();
      } else if (!spaces.includes("")) {
        const name = [...spaces, type].join("::");
        faults.push(...(homes.has(name) ? [`${name} is defined in both ${homes.get(name)} and ${path}`] : []));
        homes.set(name, path);
      }
    }
  }
  return faults;
}

/** @param {Map<string, string>} files Their texts, by path. */
export function findLayeringFaults(files) {
  const faults = [];
  /** @type {Map<string, Map<string, string>>} */
  const uses = new Map();
  for (const [path, text] of files) {
    const [own, folder] = [layerOf(path), posix.dirname(path)];
    if (!own) {
      faults.push(`${path} is in no layer: add its folder to build-scripts/layers.mjs`);
      continue;
    }
    const named = path.startsWith("core/") && targetName.exec(text.replace(/^\s*\/\/.*/gm, ""));
    if (named) {
      faults.push(`${path} names the target ${named[0]}: ask the machine description`);
    }
    for (const used of usedBy(path, text).filter((name) => posix.dirname(name) !== folder)) {
      const other = layerOf(used);
      if (other && other.folder !== own.folder && other.height >= own.height) {
        faults.push(`${path} uses ${used}, but ${other.folder} is not beneath ${own.folder}`);
      } else {
        uses.set(folder, (uses.get(folder) ?? new Map()).set(posix.dirname(used), `${path} uses ${used}`));
      }
    }
  }
  return [...faults, ...findCycles(uses), ...findTwinTypes(files)];
}

export function checkLayers() {
  const sources = findFiles(["core", "targets", "wasm", "web"], /\.(h|cpp|ts)$/);
  const paths = sources.filter((path) => !path.includes("/generated/"));
  const faults = findLayeringFaults(new Map(paths.map((path) => [path, readFileSync(`${root}/${path}`, "utf8")])));
  for (const fault of faults) {
    console.error(fault);
  }
  return faults.length === 0;
}
