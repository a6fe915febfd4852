// passlens serve: the playground, for this machine only. It answers with the site's files and the followed one.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseFlags, UsageError } from "./flags.js";
import { followFile } from "./followed-file.js";
import { defaultPort, type ServeSettings, serveFlags } from "./serve-flags.js";
import { print } from "./streams.js";

const contentTypes: Record<string, string> = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".ttf": "font/ttf",
  ".txt": "text/plain; charset=utf-8",
  ".wasm": "application/wasm",
};

/** A page elsewhere can point its own name at 127.0.0.1, and its requests then carry that name. */
function isForThisMachine({ headers }: IncomingMessage): boolean {
  return /^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(headers.host ?? "");
}

function refuse(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { "content-type": "text/plain", allow: "GET, HEAD" }).end(`${text}\n`);
}

async function sendSiteFile(folder: string, url: string, response: ServerResponse) {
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
  refuse(response, 404, "Not found");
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

function openBrowser(address: string): void {
  const openers: Record<string, string> = { darwin: "open", win32: "explorer" };
  const program = process.env.BROWSER || (openers[process.platform] ?? "xdg-open");
  // Where no browser starts, the printed address serves.
  spawn(program, [address], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}

export async function serveCommand(args: readonly string[]): Promise<number> {
  const settings: ServeSettings = { opensBrowser: process.stdout.isTTY, options: {}, ruleFiles: [] };
  const [file, extra] = parseFlags(args, serveFlags, settings);
  if (extra !== undefined) {
    throw new UsageError(`'serve' follows one file, but it is also given '${extra}'`);
  }
  const folder = fileURLToPath(new URL("../site/", import.meta.url));
  if (!existsSync(join(folder, "index.html"))) {
    throw new UsageError("the site is not built; run 'npm run build'");
  }
  const { optLevel, optimizeSize, cpu } = settings.options;
  if (!settings.usesLlvm && (optLevel ?? optimizeSize ?? cpu) !== undefined) {
    throw new UsageError("a level and --cpu are for --llvm; the page has its own controls for them");
  }
  if (file === undefined && (settings.usesLlvm || settings.records)) {
    throw new UsageError("--llvm and --records need a file to follow");
  }
  const followed = file === undefined ? undefined : await followFile(file, settings.options, settings);
  const server = createServer((request, response) => {
    const { method, url = "/" } = request;
    if (!isForThisMachine(request)) {
      refuse(response, 403, "This server answers only to 127.0.0.1 and localhost");
    } else if (method !== "GET" && method !== "HEAD") {
      refuse(response, 405, "Method not allowed");
    } else if (followed && method === "GET" && url === "/followed-file") {
      followed.addListener(response);
    } else if (followed?.attachmentAt(url) !== undefined) {
      const headers = { "content-type": contentTypes[".txt"], "cache-control": "no-store" };
      response.writeHead(200, headers).end(followed.attachmentAt(url));
    } else {
      sendSiteFile(folder, url, response);
    }
  });
  if (settings.port === undefined) {
    await listen(server, defaultPort).catch(() => listen(server, 0));
  } else {
    await listen(server, settings.port);
  }
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/${followed ? "?follow" : ""}`;
  print(`The playground is at ${address} (Ctrl+C stops it)\n`);
  if (settings.opensBrowser) {
    openBrowser(address);
  }
  await new Promise((resolve) => server.on("close", resolve));
  return 0;
}
