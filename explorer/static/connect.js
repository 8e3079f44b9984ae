// A view's line to Python: see component.py.
import { kept } from "./dom.js";
import { unpack } from "./packing.js";
import { followTheme } from "./theme.js";

export const sender = (model) => (name, value = null) => model.send_msg(JSON.stringify([name, value]));

// Calls `show` with each message, and with the theme. Returns a signal that aborts when the view goes.
// A view with a `name` keeps its place in the browser's tab, and asks for it again after a reload.
export function connect(model, root, show, name) {
  const [send, life] = [sender(model), new AbortController()];
  const left = name && kept.inTab[`randomswap-${name}`];
  let [answered, acknowledged, latest, resume, at] = [false, 0, 0];
  model.on("remove", () => life.abort());
  model.on("msg:custom", (message) => {
    const parts = unpack(message);
    answered ||= parts.hello;
    if (!answered) return;
    if (parts.hello && left && !location.hash.startsWith("#run=")) send("resume", JSON.parse(left));
    show(parts);
    if (parts.cast) resume = at = null;
    [resume, at] = [parts.resume ?? resume, parts.frame?.at ?? at];
    if (name && resume && at) kept.inTab[`randomswap-${name}`] = JSON.stringify({ at, ...resume });
    latest = parts.frame?.serial ?? latest;
    if (latest < acknowledged + 5) return;
    acknowledged = latest;
    requestAnimationFrame(() => send("painted", latest)); // so a hidden tab, which paints nothing, stops the run
  });
  const greet = () => {
    if (answered || life.signal.aborted) return;
    send("hello");
    setTimeout(greet, 3000); // a notebook's channel may not be open yet
  };
  const begin = () => {
    if (life.signal.aborted) return;
    if (!root.isConnected) return requestAnimationFrame(begin);
    followTheme(root, life.signal, (theme) => show({ theme }));
    model.document._new_models?.clear(); // else BokehJS sends a view that was added late back to the server, whole
    greet();
  };
  setTimeout(begin);
  return life.signal;
}

// On a page of its own a view takes keys from anywhere; in a notebook only while it has the focus, and then all.
export function takeKeys(model, root, signal, onKey) {
  const listener = (event) => {
    if (model.embedded) event.stopPropagation();
    if (root.checkVisibility()) onKey(event);
  };
  (model.embedded ? root : document).addEventListener("keydown", listener, { signal });
}
