// A message over the stage: work under way, or what went wrong and a way on.
import { h, icon } from "./dom.js";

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
    const { text, busy, share, detail, offer, settings } = notice;
    element.classList.toggle("busy", Boolean(busy));
    element.setAttribute("role", busy ? "status" : "alert");
    const close = h("button.close", { "aria-label": "Dismiss", onclick: () => this.show(null) }, icon("M4 4l8 8M12 4l-8 8"));
    const parts = [
      h("p", {}, busy ? `${text}…` : text),
      busy ? h("progress", { value: share, "aria-label": text }) : close,
      offer && h("button.primary", { onclick: () => this.send("set", settings) }, offer),
      detail && h("p.note", {}, detail),
    ];
    element.replaceChildren(...parts.filter(Boolean));
  }
}
