// The files of a static site: see site/building.py.
const version = new URL(import.meta.url).search;

export const address = (name: string) => new URL(name + version, import.meta.url).href;

export async function fetched(name: string, arrived = (_bytes: number) => {}) {
  const { ok, status, body } = await fetch(address(name));
  if (!ok || !body) throw new Error(`${name} could not be loaded (${status})`);
  const counting = new TransformStream<Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>>({
    transform(chunk, controller) {
      arrived(chunk.length);
      controller.enqueue(chunk);
    },
  });
  const bytes = body.pipeThrough(counting);
  return new Response(name.endsWith(".bin") ? bytes.pipeThrough(new DecompressionStream("gzip")) : bytes).arrayBuffer();
}

// A browser may take the page from its cache long after the site was rebuilt, so the host is asked.
export async function reloadIfRebuilt() {
  const [visit] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (visit?.type === "reload" || visit?.transferSize) return; // then the host has been asked already
  const { href } = location; // before a run or code is taken out of it
  const page = await fetch(href, { cache: "no-cache" }).then(
    (response) => response.text(),
    () => "",
  );
  if (!page.includes("site.js?") || page.includes(`site.js${version}`)) return;
  history.replaceState(null, "", href);
  location.reload();
}
