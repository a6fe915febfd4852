// Keeps each version of the site whole, in a cache of its own. A file whose name holds its hash comes from any such
// cache, so a tab that is older than the server's version still finds its parts. Any other file comes from the network
// while there is one, so a reload always shows the newest version. The C front end is kept only once it has been used.
// Files are kept compressed, in a third of the room.

/**
 * The build puts `site` in front of this file.
 * The DOM's types lack a service worker's, so the rest names what is used of them.
 * @typedef {{ waitUntil(work: Promise<unknown>): void }} Extendable
 * @typedef {{ request: Request, respondWith(response: Promise<Response>): void }} Fetching
 * @typedef {object} Scope
 * @property {{ version: string, files: string[] }} site
 * @property {ServiceWorkerRegistration} registration
 * @property {{ claim(): Promise<void>, matchAll(options: object): Promise<{ url: string }[]> }} clients
 * @property {() => Promise<void>} skipWaiting
 * @property {(type: string, listener: (event: Extendable & Fetching & { data: unknown }) => void) => void} addEventListener
 */
const worker = /** @type {Scope} */ (/** @type {unknown} */ (self));
const { site, registration } = worker;
const { scope } = registration;

// Other copies of the site, and other sites, may share this origin's caches.
const cachePrefix = `passlens ${scope} `;
const cacheName = cachePrefix + site.version;
const networkPatienceMilliseconds = 4000;
const compressed = "?gzip";

/**
 * The bundlers put a hash in the name of all that they write to a folder called assets.
 * @param {string} path
 */
function isHashed(path) {
  return /(^|\/)assets\//.test(path);
}

/** @param {string} path */
function isFrontEnd(path) {
  return /(^|\/)passlens-c\b[^/]*\.wasm$/.test(path);
}

async function siteCaches() {
  return (await caches.keys()).filter((name) => name.startsWith(cachePrefix));
}

/**
 * @param {string} path
 * @param {string} name The cache's.
 */
async function recall(path, name = cacheName) {
  const options = { cacheName: name, ignoreVary: true };
  const stored = await caches.match(scope + path + compressed, options);
  return stored
    ? new Response(stored.body?.pipeThrough(new DecompressionStream("gzip")), stored)
    : caches.match(scope + path, options);
}

/** @param {string} path */
async function fromAnyVersion(path) {
  for (const name of await siteCaches()) {
    const response = await recall(path, name);
    if (response) {
      return response;
    }
  }
  return undefined;
}

/** @param {string} path */
async function download(path) {
  const response = isHashed(path)
    ? ((await fromAnyVersion(path)) ?? (await fetch(scope + path)))
    : await fetch(scope + path, { cache: "no-cache" });
  if (!response.ok) {
    throw new Error(`${path} has the status ${response.status}`);
  }
  // A copy forgets any redirect, which a navigation would refuse.
  const bytes = await new Response(response.body?.pipeThrough(new CompressionStream("gzip"))).blob();
  return new Response(bytes, response);
}

/**
 * Stores nothing unless every file arrives, so a failed update leaves the old version in charge.
 * @param {string[]} paths
 */
async function keep(paths) {
  const responses = await Promise.all(paths.map(download));
  const cache = await caches.open(cacheName);
  await Promise.all(responses.map((response, index) => cache.put(scope + paths[index] + compressed, response)));
}

async function keepFrontEnd() {
  const paths = site.files.filter(isFrontEnd);
  const known = await Promise.all(paths.map((path) => recall(path)));
  await keep(paths.filter((_, index) => !known[index]));
}

async function install() {
  const versions = await Promise.all((await siteCaches()).map(async (name) => (await caches.open(name)).keys()));
  const hasUsedC = versions.flat().some(({ url }) => isFrontEnd(new URL(url).pathname));
  await keep(site.files.filter((path) => hasUsedC || !isFrontEnd(path)));
  await worker.skipWaiting();
}

/** A page that has just opened, and is the only one, needs no other version. */
async function dropOtherVersions() {
  const others = (await siteCaches()).filter((name) => name !== cacheName);
  const pages = await worker.clients.matchAll({ type: "window" });
  if (pages.length <= 1 && !registration.installing && !registration.waiting) {
    await Promise.all(others.map((name) => caches.delete(name)));
  }
}

/**
 * @param {Request} request
 * @param {() => Promise<Response | undefined>} fallBack
 */
async function fromNetworkFirst(request, fallBack) {
  const fetched = fetch(request, { cache: "no-cache" });
  /** @type {Promise<undefined>} */
  const late = new Promise((resolve) => setTimeout(resolve, networkPatienceMilliseconds));
  const response = await Promise.race([fetched.catch(() => undefined), late]);
  if (response && response.status < 500) {
    return response;
  }
  return (await fallBack()) ?? fetched;
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("message", (event) =>
  event.waitUntil(event.data === "front end" ? keepFrontEnd() : dropOtherVersions()),
);
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(scope)) {
    return;
  }
  const path = request.url
    .slice(scope.length)
    .replace(/[?#].*/, "")
    .replace(/(^|\/)$/, "$1index.html");
  if (isFrontEnd(path)) {
    event.waitUntil(keepFrontEnd());
  }
  // Some hosts leave out a page's ending, and people a folder's closing slash.
  const file = [path, `${path}.html`].find((name) => site.files.includes(name));
  if (isHashed(path)) {
    event.respondWith(fromAnyVersion(path).then((response) => response ?? fetch(request)));
  } else if (file) {
    event.respondWith(fromNetworkFirst(request, () => recall(file)));
  } else if (site.files.includes(`${path}/index.html`)) {
    event.respondWith(fromNetworkFirst(request, async () => Response.redirect(`${scope}${path}/`)));
  }
});
