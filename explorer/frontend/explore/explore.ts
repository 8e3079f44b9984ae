// The Explore view: settings, and a run with all that can be done to it.
import { dispatch, type Send, takesRedo } from "../common/commands.js";
import { h, kept, setText } from "../common/dom.js";
import formStyles from "../common/form.css";
import { Form } from "../common/form.js";
import { Notice, type Said, said } from "../common/notice.js";
import type { Context, View } from "../common/view.js";
import type { Reply } from "../messages.js";
import faceStyles from "../results/face.css";
import resultStyles from "../results/results.css";
import { ResultsFace } from "../results/results.js";
import { Hand } from "../stage/hand.js";
import dialogStyles from "./dialogs.css";
import { KeptPad } from "./kept-pad.js";
import { ModelDialog } from "./model-dialog.js";
import { Preview } from "./preview.js";
import { RunScreen, STYLES } from "./screen.js";
import { Share } from "./share.js";
import { Uploads } from "./uploads.js";

export function explore({ channel, embedded, signal, moved, reopen }: Context): View {
  const ask: Send = (name, value) => dispatch(channel, player, name, value);
  // What a control asks for. Anything but Undo and Redo takes the centroid out of the hand.
  const send: Send = (name, value) => {
    if (!/^(un|re)do$/.test(name) || !hand.placing) hand.release();
    if (name === "pick") files.pick();
    else if (name === "draw") pad.open();
    else if (name === "share") share.offer();
    else if (name === "results") reopen({ results: true });
    else if (name === "placing") {
      hand.update({ placing: true });
      root.focus({ preventScroll: true });
    } else ask(name, value);
  };
  const say = (what: Said | null) => {
    const dialog = dialogs.findLast(({ element }) => element.open);
    dialog?.say(what);
    notice.show(dialog ? null : what);
  };
  const changed = () => {
    const [{ onward: way, picture }] = player.frames ?? [];
    onward.hidden = !way;
    setText(onward, way?.[0] ?? "");
    hand.show({ frame: player, grips: picture.partition.centroids.length <= 1000 } as never);
    moved();
  };
  const takesWheel = (event: WheelEvent): boolean => !embedded || event.ctrlKey || root.matches(":focus-within");
  const form = new Form(send);
  const notice = new Notice(channel, send);
  const screen = new RunScreen(channel, send, changed, takesWheel);
  const { player, transport } = screen.controls;
  const hand = new Hand(screen.stage, ask);
  const files = new Uploads(ask, say, () => screen.stage.layers.own);
  const preview = new Preview(ask, () => files.pick("truth"));
  const pad = new KeptPad((drawing) => ask("set", { data: "drawing", drawing }), embedded ? {} : kept.inTab);
  const share = new Share(channel, screen, embedded);
  const model = new ModelDialog(channel, () => files.pick());
  const dialogs = [preview, pad, share, model];
  const goOn = () =>
    channel.send({ type: "ChangeSettings", changes: player.frames?.[0].onward?.[1] ?? {}, play: true });
  const onward = h("button.primary", { hidden: true, onclick: goOn });
  screen.scene.append(notice.element);
  screen.caption.prepend(hand.element);
  screen.caption.append(onward);
  const overlays = [files, ...dialogs].map(({ element }) => element);
  const layout = h(".layout", {}, form.element, screen.elements);
  const results = new ResultsFace(channel, () => reopen({ results: true }));
  if (embedded) results.element.prepend(h("button.back", { onclick: () => reopen({}) }, "Back to Explore"));
  const root = h(".root.explore", { tabindex: -1 }, layout, results.element, overlays);
  root.classList.toggle("embedded", embedded);
  files.listen(root, embedded ? root : document, signal);

  function closeFileDialogs() {
    preview.show(null);
    model.close();
  }

  function receive(reply: Reply, cause: number) {
    screen.receive(reply);
    share.receive(reply, cause);
    results.receive(reply);
    if (reply.type === "Form") form.show(reply.sections);
    else if (reply.type === "Notice" && files.sendsAgain(reply.asks)) player.stillAwaits(cause);
    else if (reply.type === "Notice" && !share.outdates(cause)) say(said(reply, cause));
    else if (reply.type === "Preview" || reply.type === "DecimalQuestion") preview.show(reply);
    else if (reply.type === "PreviewClosed") closeFileDialogs();
    else if (reply.type === "Assignment") model.show(reply);
    else if (reply.type === "Drawn") pad.follow(reply.dots);
    else if (reply.type === "SwapMap") hand.odds.add(reply);
    else if (reply.type === "Scene") hand.release();
  }

  return {
    root,
    styles: [formStyles, ...STYLES, dialogStyles, resultStyles, faceStyles],
    player,
    receive,
    setTheme(theme) {
      screen.setTheme(theme);
      pad.choose({ theme });
      results.setTheme(theme);
    },
    opening(wish) {
      layout.hidden = Boolean(wish.results);
      results.element.hidden = !wish.results;
      (wish.results ? results.element : screen.scene).append(notice.element);
      if (!wish.results) return;
      player.command("pause");
      hand.release();
      results.outdate();
    },
    onKey: (event) => layout.hidden || takesRedo(event, send) || hand.takeKey(event) || transport.onKey(event),
    reconnected() {
      files.reconnected = true;
      closeFileDialogs();
    },
  };
}
