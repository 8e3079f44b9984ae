// See packing.py.

export function unpack(buffer) {
  let at = 4 + new DataView(buffer).getUint32(0, true);
  const text = new TextDecoder().decode(new Uint8Array(buffer, 4, at - 4));
  return JSON.parse(text, (_, value) => (value?.$ === undefined ? value : buffer.slice(at, (at += value.$))));
}
