// The Explore view: settings, and a run with all that can be done to it.
import { connect, sender, takeKeys } from "./connect.js";
import { h } from "./dom.js";
import { Form } from "./form.js";
import { Notice, Wait } from "./notice.js";
import { RunScreen } from "./screen.js";
import { Workbench } from "./workbench.js";

export function render({ model }) {
  const send = (name, value) => bench.command(name, value);
  const [form, notice, wait] = [new Form(send), new Notice(send), new Wait(send)];
  const screen = new RunScreen(send, (event) => !model.embedded || event.ctrlKey || root.matches(":focus-within"));
  const bench = new Workbench(sender(model), screen.stage, notice, model.embedded);
  const onward = () => ({ algorithm: "random_swap", kmeans_first: true, ...(form.values.init ? {} : { init: "k-means++" }) });
  const rescue = h("button.primary", { hidden: "", onclick: () => send("set-and-play", onward()) }, "Continue with Random Swap");
  screen.scene.append(wait.element, notice.element);
  screen.caption.prepend(bench.hand.element);
  screen.caption.append(rescue);
  const root = h(`.root.explore${model.embedded ? ".embedded" : ""}`, { tabindex: -1 }, h(".layout", {}, form.element, screen.elements), bench.overlays);

  const signal = connect(model, root, (parts) => {
    if (parts.form) form.show(parts.form);
    screen.show({ ...parts, ...(parts.form && { layers: form.values }) });
    if (parts.frame) wait.show(parts.frame.wait);
    if (parts.frame) rescue.hidden = !parts.frame.lanes[0].stuck;
    bench.show(parts);
  }, !model.embedded && "explore");
  bench.listen(root, signal);
  takeKeys(model, root, signal, (event) => bench.hand.takeKey(event) || screen.transport.onKey(event));
  return root;
}
