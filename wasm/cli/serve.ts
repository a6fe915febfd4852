// passlens serve: the playground, for this machine only.
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Flag, parseFlags, UsageError, wholeNumber } from "./flags.js";
import { print } from "./streams.js";

const defaultPort = 8417;

const contentTypes: Record<string, string> = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".svg": "image/svg+xml",
  ".ttf": "font/ttf",
  ".wasm": "application/wasm",
};

const serveFlags: readonly Flag<{ port?: number }>[] = [
  {
    names: ["--port"],
    value: "N",
    apply: (settings, value) => Object.assign(settings, { port: wholeNumber("--port", value, 65535) }),
  },
];

async function respond(folder: string, { method, url = "/" }: IncomingMessage, response: ServerResponse) {
  if (method !== "GET" && method !== "HEAD") {
    response.writeHead(405, { allow: "GET, HEAD" }).end();
    return;
  }
  try {
    const path = decodeURIComponent(url.split("?")[0]);
    const file = join(folder, path.endsWith("/") ? `${path}index.html` : path);
    if (file.startsWith(folder)) {
      const body = await readFile(file);
      const type = contentTypes[extname(file)] ?? "application/octet-stream";
      response.writeHead(200, { "content-type": type, "cache-control": "no-cache" }).end(body);
      return;
    }
  } catch {
    // A malformed path and a missing file get the same answer.
  }
  response.writeHead(404, { "content-type": "text/plain" }).end("Not found\n");
}

async function listen(server: Server, port: number): Promise<void> {
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (error) {
    throw new UsageError(
      `cannot listen on port ${port} (${(error as NodeJS.ErrnoException).code}); choose another with --port`,
    );
  }
}

export async function serveCommand(args: readonly string[]): Promise<number> {
  const settings: { port?: number } = {};
  const [operand] = parseFlags(args, serveFlags, settings);
  if (operand !== undefined) {
    throw new UsageError(`'serve' takes no argument, but it is given '${operand}'`);
  }
  const folder = fileURLToPath(new URL("../site/", import.meta.url));
  if (!existsSync(join(folder, "index.html"))) {
    throw new UsageError("the site is not built; run 'npm run build'");
  }
  const server = createServer((request, response) => respond(folder, request, response));
  if (settings.port === undefined) {
    await listen(server, defaultPort).catch(() => listen(server, 0));
  } else {
    await listen(server, settings.port);
  }
  print(`The playground is at http://127.0.0.1:${(server.address() as AddressInfo).port}/ (Ctrl+C stops it)\n`);
  return 0;
}
