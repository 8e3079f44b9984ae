// A static site's Python: see site/host.py. It asks the network for nothing, since the page brings all its files.
import { inline } from "./site/inline.js";
import type { FromWorker, ToWorker } from "./site/python.js";

interface Host {
  open_quietly(): unknown;
  receive(json: string): void;
  work(): boolean;
  run(code: string): string;
}

const tell = (message: FromWorker, transfer: Transferable[] = []) => postMessage(message, { transfer });
const pause = new MessageChannel(); // quicker than a timer, and lets requests in
let host: Promise<Host> | undefined;
let working = false;
let printed = [] as string[];
let allowance = 0; // of messages
let allowedAt = 0;

const BURST = 1000; // lines that go out at once, since the code that prints them may never come back
const LINES_PER_SECOND = 20; // after that, so that a loop that prints for ever does not drown the page

function print(line?: string) {
  if (line !== undefined) printed = [...printed.slice(-99), line.slice(0, 1000)];
  const now = performance.now();
  allowance = line === undefined ? BURST : Math.min(allowance + (LINES_PER_SECOND * (now - allowedAt)) / 1000, BURST);
  allowedAt = now;
  if (!printed.length || allowance < 1) return;
  allowance -= 1;
  tell({ printed });
  printed = [];
}

async function start(files: Record<string, ArrayBuffer>): Promise<Host> {
  const script = (name: string) => import(inline(files[name], name));
  const [{ loadPyodide }, engine] = await Promise.all([script("pyodide.mjs"), script("pyodide.asm.mjs")]);
  const headers = { "Content-Type": "application/wasm" };
  globalThis.fetch = async (url) => {
    const file = files[`${url}`.replace("https://runtime.invalid/", "")];
    return file ? new Response(file, { headers }) : Promise.reject(new TypeError("there is no network here"));
  };
  const options = { indexURL: "https://runtime.invalid/", createPyodideModule: engine.default };
  const python = await loadPyodide({ ...options, stdin: () => null, stdout: print, stderr: print });
  const packages = python.runPython("import site; site.getsitepackages()[0]");
  for (const name of ["libraries", "randomswap"])
    python.unpackArchive(files[`${name}.zip`], "zip", { extractDir: packages });
  python.unpackArchive(files["course.zip"], "zip", { extractDir: "/course" });
  python.runPython("import importlib, sys; sys.dont_write_bytecode = True; importlib.invalidate_caches()");
  const send = (bytes: { toJs(): Uint8Array<ArrayBuffer> }) => {
    const { buffer } = bytes.toJs();
    tell({ replies: buffer }, [buffer]);
  };
  const blame = (json: string) => tell({ mistake: JSON.parse(json) });
  return python.pyimport("randomswap.explorer.site.host").WorkerHost("/course", send, blame);
}

async function inTurn(act: (host: Host) => void) {
  try {
    act((await host) as Host);
    print();
  } catch (error) {
    tell({ failed: `${error}` });
  }
}

pause.port1.onmessage = () =>
  inTurn((host) => {
    working = false;
    if (host.work()) wake();
  });

function wake() {
  if (!working) pause.port2.postMessage(null);
  working = true;
}

self.onmessage = ({ data }: MessageEvent<ToWorker>) => {
  if ("files" in data) host = start(data.files);
  inTurn((host) => {
    if ("opened" in data) host.open_quietly();
    else if ("request" in data) host.receive(data.request);
    else if ("code" in data) tell({ ran: JSON.parse(host.run(data.code)) });
    else if ("ping" in data) return tell({ pong: true });
    wake();
  });
};
