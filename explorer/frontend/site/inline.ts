// A script as an address. The site's POLICY says why the worker has one, and WebKit lets such a worker import no blob.
export const inline = (code: ArrayBuffer, name: string) =>
  `data:text/javascript,${encodeURIComponent(`${new TextDecoder().decode(code)}\n//# sourceURL=${name}`)}`;
