// The Debian packages that the tests, linters and benchmarks use, and their installation.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { announce, outputOf, run, ScriptError, succeeds, which } from "./shell.mjs";

export const nativePackages = ["clang-22", "lld-22", "g++", "ninja-build"];

export const lintPackages = ["clang-22", "clang-format-22", "clang-tidy-22", "g++"];

const crossPackages = [
  ...["qemu-user", "gcc-aarch64-linux-gnu", "gcc-arm-linux-gnueabihf", "gcc-arm-linux-gnueabi"],
  ...["arm64", "armhf", "armel"].flatMap((machine) => [
    `libc6-dev-${machine}-cross`,
    `libstdc++-12-dev-${machine}-cross`,
  ]),
];

export const benchPackages = [
  "clang-22",
  "llvm-22",
  "g++",
  "libc6-dev",
  "libstb-dev",
  "libxxhash-dev",
  "valgrind",
  "chromium",
  ...crossPackages,
];

export const testPackages = [
  ...lintPackages,
  ...benchPackages,
  ...nativePackages,
  ...["llvm-22-tools", "libclang-rt-22-dev", "csmith", "libcsmith-dev"],
  // For the logs of an older LLVM.
  ...["clang-14", "llvm-14"],
  ...["firefox-esr", "graphviz", "z3", "python3"],
];

/**
 * Unpacks a source package into a folder, from the mirror that apt already uses. The lists that this needs stay in that
 * folder, so it changes nothing of the system's.
 * @param {string} name
 * @param {string} directory
 */
export function fetchDebianSource(name, directory) {
  installDebianPackages(["dpkg-dev"]);
  const format = ["--format", "deb-src $(REPO_URI) $(RELEASE) main"];
  const known = outputOf("apt-get", ["indextargets", "--no-release-info", ...format]).split("\n");
  const mirror = known.find((line) => /\/debian\/ \w+ main$/.test(line));
  if (!mirror) {
    throw new ScriptError(`the source of ${name} comes from Debian, and apt knows no mirror of it`);
  }
  mkdirSync(join(directory, "lists/partial"), { recursive: true });
  writeFileSync(join(directory, "sources.list"), `${mirror}\n`);
  const folders = {
    "Etc::SourceList": "sources.list",
    "Etc::SourceParts": "none",
    "State::Lists": "lists",
    Cache: ".",
  };
  const settings = Object.entries(folders).map(([key, path]) => `-oDir::${key}=${join(directory, path)}`);
  run("apt-get", [...settings, "update", "-qq"]);
  run("apt-get", [...settings, "source", "-qq", name], { cwd: directory });
}

/**
 * Installs those of the packages that are missing where we have the right to, and otherwise names the command.
 * @param {string[]} packages
 */
export function installDebianPackages(packages) {
  const wanted = [...new Set(packages)];
  if (!which("dpkg-query")) {
    console.error(`note: this is not Debian, so install your system's equivalents of: ${wanted.join(" ")}`);
    return;
  }
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the placeholders are dpkg-query's own
  const known = outputOf("dpkg-query", ["-W", "-f=${Package} ${db:Status-Status}\n", ...wanted]).split("\n");
  const missing = wanted.filter((name) => !known.includes(`${name} installed`));
  if (missing.length === 0) {
    return;
  }
  const install = ["install", "-y", "-q", "--no-install-recommends", ...missing];
  const isRoot = process.getuid?.() === 0;
  if (!isRoot && !(which("sudo") && succeeds("sudo", ["-n", "true"], { stdio: "ignore" }))) {
    throw new ScriptError(
      `some packages are missing. Run:\n\n  sudo sh -c 'apt-get update && apt-get ${install.join(" ")}'\n`,
    );
  }
  announce(`Installing Debian packages: ${missing.join(" ")}`);
  for (const args of [["update", "-q"], install]) {
    const command = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "-o", "DPkg::Lock::Timeout=300", ...args];
    run(isRoot ? "env" : "sudo", isRoot ? command : ["-n", "env", ...command]);
  }
}
