// A card of a lesson: see learn.py.
import { aloofButton, CROSS, h, handBack, icon, setText } from "../common/dom.js";
import { turnOf } from "../common/present.js";
import { rich } from "./rich.js";

export class Card {
  constructor(send, controls) {
    this.send = send;
    this.menu = h("select", { "aria-label": "Lesson", onchange: () => send("card", [this.menu.selectedIndex, 0]) });
    [this.count, this.heading, this.text, this.options] = [h("p.note"), h("h2"), h("p.words"), h(".options", { role: "group", "aria-label": "Answers" })];
    [this.standing, this.outcome] = [h("p.standing", { "data-value": "standing" }), h(".outcome", { "data-value": "outcome", role: "status" })];
    this.broken = h("p.note", { role: "alert" });
    this.hint = aloofButton("Show me", () => send("hint"));
    [this.previous, this.next] = [aloofButton("Previous", () => this.turn(-1)), aloofButton("Next", () => this.turn(1))];
    this.task = h(".task", { hidden: "" }, this.standing, this.hint, aloofButton("Start over", () => this.turn(0)));
    this.element = h("section.lesson.card", { "aria-label": "Card", "aria-busy": "true" },
      h(".field", {}, h("label.wide", {}, this.menu), this.broken),
      h(".page", { tabindex: 0 }, h("div", { "aria-live": "polite" }, this.count, this.heading, this.text), this.options, controls, this.task, this.outcome),
      h("footer", {}, aloofButton("Open in Explore", () => send("explore"), "button.quiet"), this.previous, this.next),
    );
    handBack(this.menu);
  }

  turn(by) {
    const place = this.card?.ways[by + 1];
    if (place) this.send("card", place);
  }

  // A clicker has one key to go on with, so that key first shows a card's answer.
  onKey(event) {
    const by = turnOf(event);
    if (!by || !this.card) return false;
    const { options, hint, outcome, chosen } = this.card;
    if (by < 0 || outcome || !(options.length || hint)) this.turn(by);
    else if (hint) this.send("hint");
    else chosen == null ? this.send("answer", -1) : this.send("reveal");
    event.preventDefault();
    return true;
  }

  show(card) {
    const [was, { lessons, place, count, title, text, options, chosen, right, standing, hint, outcome, ways }] = [this.card, (this.card = card)];
    const changed = (...names) => names.some((name) => JSON.stringify(was?.[name]) !== JSON.stringify(card[name]));
    if (changed("lessons")) this.menu.replaceChildren(...lessons.map((name, i) => h("option", {}, `${i + 1}. ${name}`)));
    this.menu.selectedIndex = place[0];
    setText(this.broken, card.broken && `Left out: ${card.broken}`);
    if (changed("place", "text")) {
      setText(this.count, `Card ${place[1] + 1} of ${count}`);
      setText(this.heading, title);
      this.text.replaceChildren(...rich(text));
      this.options.replaceChildren(...options.map((words, i) => h("button", { onclick: () => this.card.chosen == null && this.send("answer", i) }, h("span", {}, rich(words)))));
    }
    [...this.options.children].forEach((button, i) => {
      button.setAttribute("aria-pressed", i === chosen);
      button.querySelector("svg")?.remove();
      if (outcome && (i === right || i === chosen)) button.append(icon(i === right ? "M3 8.5l3.5 3.5L13 4.5" : CROSS));
    });
    [this.task.hidden, this.hint.hidden] = [standing == null, !hint || Boolean(outcome)];
    setText(this.standing, standing ?? "");
    if (changed("outcome")) this.outcome.replaceChildren(...(outcome ? [h("b", {}, outcome[0]), " ", ...rich(outcome[1])] : []));
    if (changed("outcome") && outcome) this.outcome.scrollIntoView({ block: "nearest" });
    [this.previous, this.next].forEach((button, i) => button.setAttribute("aria-disabled", !ways[2 * i]));
    this.next.classList.toggle("primary", Boolean(outcome) || (!options.length && standing == null));
    setText(this.next, ways[2]?.[1] === 0 ? "Next lesson" : "Next");
  }
}
