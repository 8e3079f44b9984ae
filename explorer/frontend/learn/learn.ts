// The Learn view: a lesson's card, beside the run that it speaks of.
import { dispatch, type Send, takesRedo } from "../common/commands.js";
import { h } from "../common/dom.js";
import formStyles from "../common/form.css";
import { Form } from "../common/form.js";
import { Notice, said } from "../common/notice.js";
import type { Context, View } from "../common/view.js";
import { RunScreen, STYLES } from "../explore/screen.js";
import type { Card as Content, Reply } from "../messages.js";
import { order } from "../player/rounds.js";
import { patch } from "../results/patch.js";
import resultStyles from "../results/results.css";
import { Hand } from "../stage/hand.js";
import { Card } from "./card.js";
import styles from "./learn.css";

export function learn({ channel, moved }: Context): View {
  let content: Content | undefined;
  const ask: Send = (name, value) => dispatch(channel, player, name, value);
  const send: Send = (name, value) => {
    hand.release();
    if (name === "card") screen.stage.camera.reset();
    if (name !== "reveal") ask(name, value);
    else if (content?.verdict) player.command("go", content.verdict.place);
  };
  const changed = () => {
    const verdict = content?.verdict;
    if (content && verdict && order(player.place, verdict.place) >= 0) {
      content = { ...content, ...verdict, place: content.place, verdict: null };
      card.show(content);
    }
    hand.show({ frame: player, grips: true } as never);
    moved();
  };
  const form = new Form(send);
  const notice = new Notice(channel, send);
  const screen = new RunScreen(channel, send, changed);
  const hand = new Hand(screen.stage, ask);
  const card = new Card(send, form.element);
  const { player, transport } = screen.controls;
  for (const way of card.element.querySelectorAll("footer button:not(.quiet)")) way.ariaDisabled = "true"; // no card yet
  const open = ({ target }: Event) => {
    const { k } = (target as SVGElement).dataset;
    if (k) send("set", { k: Number(k) });
  };
  const curve = h("section.results.card", { "aria-label": "The curve over k", hidden: true, onclick: open });
  screen.scene.append(notice.element);
  screen.caption.prepend(hand.element);

  function receive(reply: Reply, cause: number) {
    screen.receive(reply);
    if (reply.type === "Form") form.show(reply.sections);
    else if (reply.type === "SwapMap") hand.odds.add(reply);
    else if (reply.type === "Scene") hand.release();
    else if (reply.type === "Curve") {
      curve.hidden = !reply.pictures.length;
      screen.elements[1].hidden = !curve.hidden;
      patch(curve, reply.pictures);
    } else if (reply.type === "Notice") {
      notice.show(said(reply, cause));
      card.element.ariaBusy = `${Boolean(reply.busy)}`;
    } else if (reply.type === "Card") {
      if (`${reply.place}` !== `${content?.place}`) player.command("speed", reply.speed);
      content = reply;
      card.show(reply);
      if (reply.verdict) changed();
    }
  }

  return {
    root: h(".root.explore.learn", { tabindex: -1 }, h(".layout", {}, card.element, screen.elements, curve)),
    styles: [formStyles, ...STYLES, resultStyles, styles],
    player,
    receive,
    setTheme: (theme) => screen.setTheme(theme),
    onKey: (event) => takesRedo(event, send) || hand.takeKey(event) || card.onKey(event) || transport.onKey(event),
  };
}
