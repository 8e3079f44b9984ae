// The small stages that an algorithm may put beside the main one.
import { h, setText } from "../common/dom.js";
import type { Drawing } from "../messages.js";
import { Stage } from "./stage.js";

export class Insets {
  readonly element = h(".insets");
  #stages: Stage[] = [];

  show(insets: Record<string, Drawing>, { scene, theme, run, layers }: Stage) {
    const entries = Object.entries(insets);
    for (const stage of this.#stages.splice(entries.length)) stage.element.closest("figure")?.remove();
    for (const [i, [title, frame]] of entries.entries()) {
      if (!this.#stages[i]) {
        this.#stages[i] = new Stage(() => false);
        this.element.append(h("figure", {}, h("figcaption"), h(".pane", {}, this.#stages[i].element)));
      }
      setText(this.element.children[i].children[0], title);
      const stage = this.#stages[i];
      stage.show({ ...(scene !== stage.scene && { scene }), theme, run, layers: { borders: layers?.borders }, frame });
    }
  }
}
