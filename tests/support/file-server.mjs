// A plain file server under a sub-path, which knows no MIME type for wasm and lets browsers cache all for an hour.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const types = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".txt": "text/plain",
};

export async function serveFolder(folder, headers = {}, path = "/some/sub-path/") {
  const subPath = encodeURI(path);
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const name = pathname.replace(/\/$/, "/index.html").slice(subPath.length);
    const body = pathname.startsWith(subPath) && (await readFile(join(folder, name)).catch(() => false));
    response.writeHead(body ? 200 : 404, {
      "content-type": types[extname(name)] ?? "application/octet-stream",
      "cache-control": body ? "max-age=3600" : "no-store",
      ...headers,
    });
    response.end(body || "");
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return {
    address: `http://127.0.0.1:${server.address().port}${subPath}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
