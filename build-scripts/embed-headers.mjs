// Writes the C++ header that holds the C front end's own headers: node embed-headers.mjs OUTPUT
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** @param {string} folder */
function headersIn(folder) {
  const path = fileURLToPath(new URL(`../${folder}/`, import.meta.url));
  const names = readdirSync(path, { recursive: true, encoding: "utf8" }).filter((name) => /\.(cu)?h$/.test(name));
  return names.sort().map((name) => ({ name: name.replaceAll("\\", "/"), text: readFileSync(path + name, "utf8") }));
}

// Comments go and lines stay, so that a message's line is that of the file.
const rows = [...headersIn("core/c/headers"), ...headersIn("include")].map(
  ({ name, text }) => `    {"${name}", R"header(${text.replace(/^ *\/\/.*$/gm, "")})header"},\n`,
);
writeFileSync(
  process.argv[2] ?? "",
  `// Generated from core/c/headers and include.
#pragma once

#include <string_view>

namespace passlens::c {

struct EmbeddedHeader {
  std::string_view name;
  std::string_view text;
};

inline constexpr EmbeddedHeader kEmbeddedHeaders[] = {
${rows.join("")}};

}  // namespace passlens::c
`,
);
