// A panel over the view, for what needs room and is not needed often.
import { CROSS, h, icon, setText } from "./dom.js";

export class Dialog {
  constructor(kind, title, ...content) {
    [this.heading, this.status] = [h("h2", {}, title), h("p.said", { role: "status" })];
    const close = h("button.close", { "aria-label": "Close", onclick: () => this.element.close() }, icon(CROSS));
    this.element = h(`dialog.${kind}`, { "aria-label": title, tabindex: -1 }, h("header", {}, this.heading, close), ...content, this.status);
    this.element.addEventListener("keydown", (event) => event.stopPropagation()); // the run's keys rest
    this.element.addEventListener("close", () => this.element.closest(".root").focus({ preventScroll: true }));
  }

  open() {
    if (this.element.open) return;
    this.say(null);
    this.element.showModal();
    this.element.focus();
  }

  // Takes what a Notice takes, since the one on the stage is covered.
  say(notice) {
    setText(this.status, notice ? notice.text + (notice.busy ? "…" : "") : "");
    this.status.classList.toggle("fault", Boolean(notice && !notice.busy && !notice.good));
  }
}
