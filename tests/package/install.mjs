// Packing the built package, and installing it as a user does.
import { cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findTool, root, runTool, scratchPath } from "../support/tools.mjs";

/** This environment, without what `npm test` and the test runner add to it for the checkout. */
export const userEnvironment = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|command|config_local_prefix)|INIT_CWD|NODE_TEST_CONTEXT)/.test(name),
  ),
);

function newFolder(name) {
  const folder = scratchPath(name);
  mkdirSync(folder);
  return folder;
}

/** The tarball of what is built now. */
export function pack() {
  const folder = newFolder("packed");
  const args = ["pack", "--ignore-scripts", "--silent", "--pack-destination", folder];
  return join(folder, runTool("npm", args, { cwd: root, env: userEnvironment }).trim());
}

/** A new project with the package installed from `place`. */
export function install(place, { flags = [], env = {}, timeout = 300_000 } = {}) {
  const folder = newFolder("project");
  writeFileSync(join(folder, "package.json"), '{ "private": true, "type": "module" }\n');
  const options = { cwd: folder, env: { ...userEnvironment, ...env }, timeout };
  runTool(findTool("npm"), ["install", "--no-audit", "--no-fund", ...flags, place], options);
  return folder;
}

/** Installs the tarball with no network, and with no program on the path but Node. */
export function installTarball(tarball = pack()) {
  const path = newFolder("bin");
  symlinkSync(process.execPath, join(path, "node"));
  return install(tarball, { flags: ["--offline"], env: { PATH: path } });
}

/** A copy of the working tree without what git ignores, so that changes are tested before they are committed. */
export function copyOfCheckout() {
  const folder = newFolder("checkout");
  runTool("git", ["init", "--quiet"], { cwd: folder });
  const list = [
    "--git-dir",
    join(folder, ".git"),
    "--work-tree",
    root,
    "ls-files",
    "-z",
    "--others",
    "--exclude-standard",
  ];
  for (const path of runTool("git", list, { cwd: root }).split("\0")) {
    if (path && existsSync(join(root, path))) {
      cpSync(join(root, path), join(folder, path), { recursive: true });
    }
  }
  return folder;
}
