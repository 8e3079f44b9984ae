// Drawing data. A dot is [x, y, brush], on a field whose numbers are small enough to calculate with.
import { Dialog } from "../common/dialog.js";
import { cleared, grouped, h, setText } from "../common/dom.js";
import { circle, fill, stroke, trace } from "../stage/marks.js";
import { css, palette } from "../stage/palette.js";

const [FIELD_WIDTH, FIELD_HEIGHT, BRUSHES, MOST_DRAWN] = [130, 90, 9, 20000]; // the last as in source.py
const TOOLS = { "Single points": 0, "Small spray": 5, "Large spray": 11, Eraser: 6 }; // and how far each reaches

export class Pad extends Dialog {
  constructor(done) {
    const choice = (name, key, value, kind) => h(`button.${kind}`, { "aria-label": name, onclick: () => this.choose({ [key]: value }) }, kind === "tool" ? name : value + 1);
    const tools = Object.keys(TOOLS).map((name) => choice(name, "tool", name, "tool"));
    const brushes = Array.from({ length: BRUSHES }, (_, i) => choice(`Cluster ${i + 1}`, "brush", i, "brush"));
    const canvas = h("canvas.pad", { tabindex: 0, role: "application", "aria-label": "Drawing. Arrows move the brush, Enter paints, digits choose the cluster" });
    const [tally, use] = [h("span.note"), h("button.primary", { onclick: () => (done(this.dots), this.element.close()) }, "Use this drawing")];
    super("drawing", "Draw your own data",
      h(".tools", {}, h(".group", { role: "group", "aria-label": "Tool" }, tools), h(".group", { role: "group", "aria-label": "True cluster" }, brushes)),
      canvas,
      h("footer", {},
        h("button", { onclick: () => this.undo() }, "Undo"), h("button", { onclick: () => (this.remember(), this.choose({ dots: [] })) }, "Clear"), tally, use,
      ),
    );
    Object.assign(this, { tools, brushes, canvas, tally, use, tool: "Large spray", brush: 0, dots: [], past: [], at: null });
    this.listen();
    new ResizeObserver(() => this.choose({})).observe(canvas);
  }

  listen() {
    const { canvas } = this;
    const follow = ({ offsetX, offsetY }) => (this.at = [offsetX / this.scale, FIELD_HEIGHT - offsetY / this.scale]);
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button || this.timer) return;
      canvas.setPointerCapture(event.pointerId);
      follow(event);
      this.remember();
      this.dab(8);
      this.timer = TOOLS[this.tool] && setInterval(() => this.dab(3), 30);
    });
    canvas.addEventListener("pointermove", (event) => (follow(event), this.timer ? this.dab(1) : this.choose({})));
    canvas.addEventListener("lostpointercapture", () => (this.timer = clearInterval(this.timer)));
    canvas.addEventListener("pointerleave", () => this.timer || this.choose({ at: null }));
    this.element.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
      const [at, onField] = [this.at ?? [FIELD_WIDTH / 2, FIELD_HEIGHT / 2], event.target === canvas];
      if (event.ctrlKey || event.metaKey) return event.key === "z" && this.undo();
      if (/^[1-9]$/.test(event.key)) this.choose({ brush: event.key - 1 });
      else if (step && onField) this.choose({ at: at.map((value, i) => value + step[i] * (event.shiftKey ? 1 : 5)) });
      else if (event.key === "Enter" && onField) ((this.at = at), this.remember(), this.dab(20));
      else return;
      event.preventDefault();
    });
  }

  remember() {
    this.past = [...this.past.slice(-100), [...this.dots]];
  }

  undo() {
    this.choose({ dots: this.past.pop() ?? this.dots });
  }

  dab(count) {
    const [[x, y], reach] = [this.at, TOOLS[this.tool]];
    if (this.tool === "Eraser") return this.choose({ dots: this.dots.filter((dot) => Math.hypot(dot[0] - x, dot[1] - y) > reach) });
    for (let i = 0; i < (reach ? count : 1) && this.dots.length < MOST_DRAWN; i++) {
      const [radius, angle, grid] = [0.45 * reach * Math.sqrt(-2 * Math.log(1 - Math.random())), 2 * Math.PI * Math.random(), reach ? 10 : 1];
      const dot = [x + radius * Math.cos(angle), y + radius * Math.sin(angle)].map((value) => Math.round(value * grid) / grid);
      if (dot[0] >= 0 && dot[0] <= FIELD_WIDTH && dot[1] >= 0 && dot[1] <= FIELD_HEIGHT) this.dots.push([...dot, this.brush]);
    }
    this.choose({});
  }

  // Takes any of tool, brush, dots, at and theme.
  choose(changes) {
    Object.assign(this, changes, "brush" in changes && this.tool === "Eraser" && { tool: "Large spray" });
    this.request ||= requestAnimationFrame(() => ((this.request = 0), this.element.open && this.paint()));
  }

  paint() {
    const { canvas, dots, theme } = this;
    const [colours, scale] = [palette(BRUSHES, theme.dark), (this.scale = canvas.clientWidth / FIELD_WIDTH)];
    const [context, place] = [cleared(canvas, canvas.clientWidth, canvas.clientHeight), ([x, y]) => [x * scale, (FIELD_HEIGHT - y) * scale]];
    for (let i = 10; i < FIELD_WIDTH; i += 10) {
      for (const ends of [[[i, 0], [i, FIELD_HEIGHT]], [[0, i], [FIELD_WIDTH, i]]]) (trace(context, ends.map(place)), stroke(context, theme.colour("line"), 0.5));
    }
    for (const dot of dots) (circle(context, place(dot), dots.length > 60 ? 2.2 : 4), fill(context, css(colours[dot[2]], 0.8)));
    if (this.at) {
      circle(context, place(this.at), TOOLS[this.tool] * scale || 6);
      stroke(context, this.tool === "Eraser" ? theme.colour("ink") : css(colours[this.brush]), 1.5, this.tool === "Eraser" ? [4, 4] : []);
    }
    this.tools.forEach((button) => (button.ariaPressed = button.textContent === this.tool));
    this.brushes.forEach((button, i) => ((button.ariaPressed = i === this.brush), button.style.setProperty("--brush", css(colours[i]))));
    const [count, clusters] = [`${grouped(dots.length)} point${dots.length === 1 ? "" : "s"}`, new Set(dots.map((dot) => dot[2])).size];
    const truth = clusters > 1 ? ` in ${clusters} true clusters` : "; each colour is a true cluster";
    setText(this.tally, !dots.length ? "Press and hold to spray. Each colour is a true cluster." : dots.length < MOST_DRAWN ? count + truth : `${count}: the limit`);
    this.use.disabled = !dots.length;
  }
}
