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
