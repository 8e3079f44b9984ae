// A message over the stage: work under way, or what went wrong and a way on.
import { CROSS, h, icon, setText } from "./dom.js";

export class Notice {
  constructor(send) {
    this.send = send;
    this.element = h(".notice");
    this.show({ text: "Waiting for Python", busy: true });
  }

  show(notice) {
    const { element } = this;
    element.hidden = !notice;
    if (!notice) return element.replaceChildren();
    const { text, busy, share, detail, offer, settings, asks } = notice;
    element.classList.toggle("busy", Boolean(busy));
    element.setAttribute("role", busy ? "status" : "alert");
    const close = h("button.close", { "aria-label": "Dismiss", onclick: () => this.show(null) }, icon(CROSS));
    const parts = [
      h("p", {}, busy ? `${text}…` : text),
      busy ? h("progress", { value: share, "aria-label": text }) : close,
      offer && h("button.primary", { onclick: () => this.send(asks ? "pick" : "set", settings) }, offer),
      detail && h("p.note", {}, detail),
    ];
    element.replaceChildren(...parts.filter(Boolean));
  }
}

// Says beforehand that a run will take long, and lets the visitor stop waiting for it.
export class Wait {
  constructor(send) {
    [this.text, this.bar] = [h("span"), h("progress", { "aria-label": "Work done" })];
    this.cancel = h("button", { onclick: () => send("cancel") }, "Cancel");
    this.element = h(".wait", { hidden: "" }, this.text, this.bar, this.cancel);
  }

  show(wait) {
    this.element.hidden = !wait;
    if (!wait) return;
    setText(this.text, wait.working ? `Working; the whole run needs ${wait.left} more` : `Running this to the end will take ${wait.left}`);
    this.bar.value = wait.share;
    this.bar.hidden = this.cancel.hidden = !wait.working;
  }
}
