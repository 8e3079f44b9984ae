// A pad that keeps its dots when it is closed, when other data are shown, and through a reload.
import { Pad } from "./pad.js";

type Dots = number[][];

export class KeptPad extends Pad {
  declare dots: Dots;

  constructor(
    done: (dots: Dots) => void,
    readonly store: Record<string, string | undefined>,
  ) {
    super(done);
    this.dots = JSON.parse(store.randomswapPad ?? "[]");
    const keep = () => (store.randomswapPad = JSON.stringify(this.dots));
    for (const event of ["pointerup", "click", "keyup"]) this.element.addEventListener(event, keep);
  }

  // The session's drawing replaces them only when it is a new one, as from a link or an Undo.
  follow(dots: Dots) {
    const text = JSON.stringify(dots);
    if (!dots.length || text === this.store.randomswapDrawn || this.element.open) return;
    if (text !== JSON.stringify(this.dots)) this.remember();
    this.store.randomswapPad = this.store.randomswapDrawn = text;
    this.choose({ dots });
  }
}
