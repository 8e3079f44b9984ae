// The page's end of worker.ts. What is sent before Python has loaded waits for it.
import { fetched } from "./files.js";
import { inline } from "./inline.js";

export interface Fault {
  line: number;
  cause: string;
}
export type Ran = { names: string[] } | Fault;
export type ToWorker =
  { files: Record<string, ArrayBuffer> } | { opened: true } | { request: string } | { code: string } | { ping: true };
export type FromWorker =
  | { replies: ArrayBuffer }
  | { ran: Ran }
  | { mistake: Fault }
  | { printed: string[] }
  | { failed: string }
  | { pong: true };
export type State = { is: "loading" | "starting" | "ready" | "busy" | "failed"; share?: number; cause?: string };

const RUNTIME = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"];
const ARCHIVES = ["python_stdlib.zip", "libraries.zip", "randomswap.zip", "course.zip"];
const FILES = [...RUNTIME.map((name) => `${name}.bin`), ...ARCHIVES, "worker.js"];
const BUSY = 4000; // milliseconds without an answer

export class Python {
  state: State = { is: "loading", share: 0 };
  readonly listeners: ((message: FromWorker) => void)[] = [];
  #files?: Promise<Record<string, ArrayBuffer>>;
  #worker?: Worker;
  #waiting: ToWorker[] = [];
  #askedAt = 0; // of the ping that is on its way

  constructor(readonly changed: (state: State) => void) {
    setInterval(() => {
      if (this.state.is === "ready" && !this.#askedAt) this.#ping();
      else if (this.state.is === "ready" && performance.now() > this.#askedAt + BUSY) this.#become({ is: "busy" });
    }, 1000);
  }

  send(message: ToWorker) {
    this.#worker ? this.#worker.postMessage(message) : this.#waiting.push(message);
  }

  // Also anew. Without special headers, ending the worker is the only way to end a loop in it.
  async start() {
    // A worker that is ended in the middle of Python may still report an error, which is not its successor's.
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    this.#worker = undefined;
    try {
      this.#files ??= this.#load();
      const { "worker.js": code, ...files } = await this.#files;
      this.#become({ is: "starting" });
      this.#worker = new Worker(inline(code, "worker.js"), { type: "module" });
      this.#worker.onmessage = ({ data }) => this.#receive(data);
      this.#worker.onerror = ({ message }) => this.#become({ is: "failed", cause: message });
      for (const message of [{ files }, ...this.#waiting.splice(0)]) this.send(message);
      this.#ping();
    } catch (error) {
      this.#files = undefined;
      this.#become({ is: "failed", cause: `${error}` });
    }
  }

  async answers() {
    if (this.state.is !== "ready") return false;
    const asked = this.#ping();
    await new Promise((done) => setTimeout(done, 700));
    return this.#askedAt !== asked;
  }

  async #load() {
    let bytes = 0;
    const arrived = (more: number) => {
      bytes += more;
      this.#become({ is: "loading", share: bytes / Number(document.body.dataset.bytes) });
    };
    const named = async (name: string) => [name.replace(/\.bin$/, ""), await fetched(name, arrived)];
    return Object.fromEntries(await Promise.all(FILES.map(named)));
  }

  #ping() {
    this.send({ ping: true });
    this.#askedAt = performance.now();
    return this.#askedAt;
  }

  #become(state: State) {
    this.state = state;
    this.changed(state);
  }

  #receive(message: FromWorker) {
    if ("failed" in message) this.#become({ is: "failed", cause: message.failed });
    else if ("pong" in message && this.state.is !== "failed") {
      this.#askedAt = 0;
      if (this.state.is !== "ready") this.#become({ is: "ready" });
    }
    for (const listener of this.listeners) listener(message);
  }
}
