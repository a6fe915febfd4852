// npm runs this before it packs the package or installs it from git, and both need a build. It also runs it after
// installing a checkout's own dependencies, which needs none.
import { existsSync, realpathSync } from "node:fs";
import { buildAll } from "./products.mjs";
import { main, root } from "./shell.mjs";
import { ensureNodeModules, nodeTool } from "./toolchain.mjs";

const { npm_command: command = "", npm_config_local_prefix: project = root, npm_config_ignore_scripts } = process.env;
const isOwnProject = existsSync(project) && realpathSync(project) === realpathSync(root);
const isOwnInstall = isOwnProject && !/^(pack|publish|run|run-script)$/.test(command);

// npm 10 runs this script for `npm pack` even when it is told to ignore scripts.
if (!isOwnInstall && npm_config_ignore_scripts !== "true") {
  await main(() => {
    // A clone of npm's own making has its dependencies already.
    if (isOwnProject || !existsSync(nodeTool("vite"))) {
      ensureNodeModules();
    }
    buildAll();
  });
}
