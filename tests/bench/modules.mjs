// Large real modules, as their front ends' unoptimized IR for x86-64. The optimizer is never tuned on the held-out half.
import { irFromFile, scratchFile } from "../support/index.mjs";
import { programsFor } from "./programs.mjs";

const programs = new Map(programsFor("x86-64").map((program) => [program.name, program]));
const fromProgram = (name) => ({ name, makeIr: () => programs.get(name).frontEnd("x86-64").ir });
const fromSource = (name, extension, text) => ({
  name,
  makeIr: () => irFromFile(scratchFile(`${name}.${extension}`, text), "x86-64", { flags: ["-ffp-contract=off"] }),
});

const tuned = [
  ...["stb_image", "stb_image_write", "xxhash", "routes", "words"].map(fromProgram),
  fromSource("stb_truetype", "c", "#define STB_TRUETYPE_IMPLEMENTATION\n#include <stb/stb_truetype.h>\n"),
];
const heldOut = [
  ...["stb_image_resize", "stb_dxt", "rays", "puzzles"].map(fromProgram),
  fromSource("stb_vorbis", "c", "#include <stb/stb_vorbis.h>\n"),
  fromSource(
    "regex",
    "cpp",
    "#include <regex>\nbool matches(const char* pattern, const char* text) { return std::regex_search(text, std::regex(pattern)); }",
  ),
];

export const modules = [...tuned, ...heldOut.map((module) => ({ ...module, isHeldOut: true }))];
