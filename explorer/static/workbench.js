// What Explore has beyond watching: work by hand, own data, and things to take away.
import { pick } from "./connect.js";
import { Files } from "./files.js";
import { GESTURES, Hand } from "./hand.js";
import { Pad } from "./pad.js";
import { palette } from "./palette.js";
import { Preview } from "./preview.js";
import { Quantised } from "./quantised.js";
import { Share } from "./share.js";
import { Worksheet } from "./worksheet.js";

export class Workbench {
  constructor(send, stage, notice, embedded) {
    Object.assign(this, { send, stage, notice, embedded, state: {} });
    [this.hand, this.worksheet, this.quantised] = [new Hand(stage, send), new Worksheet(), new Quantised()];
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
    const follow = () => location.hash.startsWith("#run=") && this.command("link", location.hash.slice(5));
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

  onKey(event) {
    const [target] = event.composedPath();
    if (target.matches?.("select, input:not([type=checkbox])") || event.altKey || (event.key === "Enter" && target.matches?.("button, summary"))) return false;
    const undoes = (event.ctrlKey || event.metaKey) && event.key === "z";
    if (undoes) this.command("undo");
    else if (event.ctrlKey || event.metaKey || !this.hand.onKey(event)) return false;
    event.preventDefault();
    this.root.focus({ preventScroll: true });
    return true;
  }

  say(notice) {
    const dialog = this.dialogs.findLast(({ element }) => element.open);
    dialog?.say(notice);
    this.notice.show(dialog ? null : notice);
  }

  show(parts) {
    const { stage, state } = this;
    Object.assign(state, pick(parts, "frame", "worksheet", "original"));
    if (parts.hello) this.greeted();
    if ("preview" in parts) this.preview.show(parts.preview);
    if ("notice" in parts) this.say(parts.notice);
    if (parts.theme) this.pad.choose({ theme: parts.theme });
    if (parts.drawing && !this.pad.element.open) this.pad.choose({ dots: parts.drawing, past: [] });
    if (parts.scene) this.hand.release();
    if (parts.map) this.hand.odds.add(parts.map);
    if ("original" in parts) this.root.classList.toggle("pictured", Boolean(parts.original));
    if (parts.original || parts.rebuilt) this.quantised.show(parts);
    if (parts.link || parts.download || parts.film) this.share.show(parts);
    if (!parts.frame && !parts.form && !parts.theme) return;
    const sheet = stage.layers?.worksheet && stage.theme ? state.worksheet : null;
    this.worksheet.show(sheet, (j) => palette(3000, stage.theme.dark)[stage.frame?.tints?.[j] ?? j]);
    this.hand.grips = parts.grips ?? this.hand.grips;
    stage.show({ numbered: Boolean(sheet), tip: this.hand.grips && !state.frame?.moving ? GESTURES : "" });
  }
}
