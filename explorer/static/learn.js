// The Learn view: a lesson's card, beside the run that it speaks of.
import { Card } from "./card.js";
import { connect, sender, takeKeys } from "./connect.js";
import { h } from "./dom.js";
import { Form } from "./form.js";
import { Hand } from "./hand.js";
import { Notice } from "./notice.js";
import { RunScreen } from "./screen.js";

export function render({ model }) {
  const send = (name, value) => (hand.release(), name === "card" && screen.stage.camera.reset(), sender(model)(name, value));
  const [form, notice, screen] = [new Form(send), new Notice(send), new RunScreen(send)];
  const [hand, card] = [new Hand(screen.stage, sender(model)), new Card(send, form.element)];
  screen.scene.append(notice.element);
  screen.caption.prepend(hand.element);
  const root = h(".root.explore.learn", { tabindex: -1 }, h(".layout", {}, card.element, screen.elements));

  const signal = connect(model, root, (parts) => {
    if (parts.form) form.show(parts.form);
    if ("notice" in parts) (notice.show(parts.notice), card.element.setAttribute("aria-busy", Boolean(parts.notice?.busy)));
    if (parts.card) card.show(parts.card);
    screen.show({ ...parts, ...(parts.form && { layers: form.values }) });
    hand.show(parts);
  }, "learn");
  takeKeys(model, root, signal, (event) => hand.takeKey(event) || card.onKey(event) || screen.transport.onKey(event));
  return root;
}
