// What Explore has beyond watching: work by hand, own data, and things to take away.
import { pick } from "./dom.js";
import { Files } from "./files.js";
import { Hand } from "./hand.js";
import { Pad } from "./pad.js";
import { Preview } from "./preview.js";
import { Share } from "./share.js";

export class Workbench {
  constructor(send, stage, notice, embedded) {
    Object.assign(this, { send, stage, notice, embedded, state: {} });
    this.hand = new Hand(stage, send);
    this.files = new Files(send, (notice) => this.say(notice), () => stage.layers.own);
    this.preview = new Preview(send, () => this.files.pick("truth"));
    this.pad = new Pad((drawing) => send("set", { data: "drawing", drawing }));
    this.share = new Share(send, stage, this.files, embedded);
    this.dialogs = [this.preview, this.pad, this.share];
    this.overlays = [this.files.element, ...this.dialogs.map(({ element }) => element)];
  }

  listen(root, signal) {
    this.root = root;
    this.files.listen(root, this.embedded ? root : document, signal);
    const follow = () => {
      if (!location.hash.startsWith("#run=")) return;
      this.command("link", location.hash.slice(5));
      history.replaceState(null, "", location.pathname); // a reload is to come back to the latest step, not to this
    };
    if (!this.embedded) addEventListener("hashchange", follow, { signal });
    this.greeted = () => this.embedded || follow();
  }

  // What a control asks for. Anything but Undo takes the centroid out of the hand.
  command(name, value) {
    if (name !== "undo" || !this.hand.placing) this.hand.release();
    if (name === "pick") this.files.pick();
    else if (name === "draw") this.pad.open();
    else if (name === "share") this.state.frame && this.share.offer(this.state.frame, this.state.original);
    else if (name === "placing") (this.hand.update({ placing: true }), this.root.focus({ preventScroll: true }));
    else this.send(name, value);
  }

  say(notice) {
    const dialog = this.dialogs.findLast(({ element }) => element.open);
    dialog?.say(notice);
    this.notice.show(dialog ? null : notice);
  }

  show(parts) {
    Object.assign(this.state, pick(parts, "frame", "original"));
    if (parts.hello) this.greeted();
    if ("preview" in parts) this.preview.show(parts.preview);
    if ("notice" in parts) this.say(parts.notice);
    if (parts.theme) this.pad.choose({ theme: parts.theme });
    if (parts.drawing && !this.pad.element.open) this.pad.choose({ dots: parts.drawing, past: [] });
    if (parts.link || parts.download || parts.film) this.share.show(parts);
    this.hand.show(parts);
  }
}
