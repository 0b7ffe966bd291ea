// The service worker, which keeps a copy of the whole folder. The build puts `EDITION` above this.
//
// A new edition takes over once every tab of the old one is closed, so no tab mixes the two.

const service = /** @type {any} */ (self);
const FAMILY = `sortilege ${service.registration.scope} `;
const CACHE = FAMILY + EDITION.id;

async function install() {
  const cache = await caches.open(CACHE);
  // Some hosts answer `index.html` with a redirect, which could not be shown from a cache.
  const names = EDITION.names.map((name) => (name === "index.html" ? "./" : name));
  await cache.addAll(names.map((name) => new Request(name, { cache: "no-cache" })));
}

async function activate() {
  for (const name of await caches.keys())
    if (name.startsWith(FAMILY) && name !== CACHE) await caches.delete(name);
  await service.clients.claim();
}

/** @param {Request} request */
async function respond(request) {
  const address = request.url.replace(/\/index\.html(?=$|[?#])/, "/");
  const kept = await caches.match(address, { cacheName: CACHE, ignoreSearch: true, ignoreVary: true });
  return kept ?? fetch(request);
}

service.oninstall = (/** @type {any} */ event) => event.waitUntil(install());
service.onactivate = (/** @type {any} */ event) => event.waitUntil(activate());
service.onfetch = (/** @type {any} */ event) => event.respondWith(respond(event.request));
