// A stage, with the small stages that an algorithm may put beside it.
import { h, pick, setText } from "./dom.js";
import { Stage } from "./stage.js";

export class Show {
  constructor(takesWheel) {
    [this.stage, this.insets, this.side] = [new Stage(takesWheel), [], h(".insets")];
    this.element = h(".show", {}, h(".main", {}, this.stage.element), this.side);
  }

  // Takes what a Stage takes.
  show(parts) {
    this.stage.show(parts);
    const frames = this.stage.frame?.insets ?? [];
    while (this.insets.length > frames.length) this.insets.pop().figure.remove();
    frames.forEach((frame, i) => {
      if (!this.insets[i]) {
        const [stage, title] = [new Stage(() => false), h("figcaption")];
        this.insets.push({ stage, title, figure: this.side.appendChild(h("figure", {}, title, h(".pane", {}, stage.element))) });
        stage.show(pick(this.stage, "scene"));
      }
      setText(this.insets[i].title, frame.title);
      this.insets[i].stage.show({ ...pick(this.stage, "theme", "cast"), layers: pick(this.stage.layers, "borders"), frame });
    });
  }
}
