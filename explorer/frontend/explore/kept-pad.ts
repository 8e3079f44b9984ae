// A pad that keeps its dots when it is closed, when other data are shown, and through a reload.
import { Pad } from "./pad.js";

type Dots = number[][];

export class KeptPad extends Pad {
  declare dots: Dots;
  declare past: Dots[];

  constructor(
    done: (dots: Dots) => void,
    readonly store: Record<string, string | undefined>,
  ) {
    super(done);
    this.dots = JSON.parse(store.randomswapPad ?? "[]");
    const keep = () => (store.randomswapPad = JSON.stringify(this.dots));
    for (const event of ["pointerup", "click", "keyup"]) this.element.addEventListener(event, keep);
  }

  // A new drawing of the session's, as from a link or an Undo, replaces them unless they have never been used.
  // Then the pad's own Undo leads to it.
  follow(dots: Dots) {
    const text = JSON.stringify(dots);
    const lastUsed = this.store.randomswapDrawn;
    if (!dots.length || text === lastUsed) return;
    const own = JSON.stringify(this.dots);
    this.store.randomswapDrawn = text;
    if (text === own) return;
    if (this.element.open || (this.dots.length && own !== lastUsed)) {
      this.past.push(dots);
      return;
    }
    this.remember();
    this.store.randomswapPad = text;
    this.choose({ dots });
  }
}
