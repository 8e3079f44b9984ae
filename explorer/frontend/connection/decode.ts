// See messages/encoding.py.
import { ExtensionCodec, decode as unpack } from "@msgpack/msgpack";

export const pairs = (values: ArrayLike<number>) =>
  Array.from({ length: values.length / 2 }, (_, i): [number, number] => [values[2 * i], values[2 * i + 1]]);

const extensionCodec = new ExtensionCodec();
[Float32Array, Uint8Array, Uint16Array, Int32Array, Float32Array, Float64Array].forEach((Kind, type) => {
  const read = (data: Uint8Array) => new Kind(data.slice().buffer);
  extensionCodec.register({ type, encode: () => null, decode: (data) => (type ? read(data) : pairs(read(data))) });
});

export const decode = (buffer: ArrayBuffer) => unpack(new Uint8Array(buffer), { extensionCodec });
