// A static site's service worker. The network comes first, so that a new version shows at once; the cache stands in.
interface Scope {
  FILES: string[]; // see site/building.py
  registration: { scope: string };
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(name: string, listener: (event: Waiting) => void): void;
}
interface Waiting {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const scope = self as unknown as Scope;
const home = scope.registration.scope;
const store = `${home} ${scope.FILES[0]}`;

// A plain copy. A page that came through a redirect could not be opened, and one with a Vary header not be found.
async function copyOf(request: Request) {
  const response = await fetch(request);
  if (!response.ok) throw new Error(`${request.url} could not be loaded`);
  return new Response(await response.blob(), {
    headers: { "Content-Type": response.headers.get("Content-Type") ?? "" },
  });
}

async function keep() {
  const cache = await caches.open(store);
  const requests = [new Request("index.html", { cache: "reload" }), ...scope.FILES.map((name) => new Request(name))];
  await Promise.all(requests.map(async (request) => cache.put(request.url, await copyOf(request))));
  await scope.skipWaiting();
}

async function tidy() {
  for (const other of await caches.keys())
    if (other.startsWith(`${home} `) && other !== store) await caches.delete(other);
  await scope.clients.claim();
}

// Only the page can change under its name: the other files carry the version in theirs.
async function answer(request: Request) {
  const cache = await caches.open(store);
  const page = request.url.replace(/[?#].*/, "").replace(/index(\.html)?$/, "") === home;
  if (!page) return (await cache.match(request)) ?? fetch(request);
  const fromHost = fetch(request.url, { cache: "no-cache", redirect: request.redirect });
  return fromHost.catch(async (error) => (await cache.match("index.html")) ?? Promise.reject(error));
}

scope.addEventListener("install", (event) => event.waitUntil(keep()));
scope.addEventListener("activate", (event) => event.waitUntil(tidy()));
scope.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
