// A view's line to Python: see component.py.
import { followTheme } from "./theme.js";

export const sender = (model) => (name, value = null) => model.send_msg(JSON.stringify([name, value]));

// Calls `show` with each message, and with the theme. Returns a signal that aborts when the view goes.
export function connect(model, root, show) {
  const [send, life] = [sender(model), new AbortController()];
  let [answered, acknowledged, latest] = [false, 0, 0];
  model.on("remove", () => life.abort());
  model.on("msg:custom", (parts) => {
    answered ||= parts.hello;
    if (!answered) return;
    show(parts);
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

export const pick = (parts, ...names) => Object.fromEntries(names.filter((name) => name in parts).map((name) => [name, parts[name]]));
