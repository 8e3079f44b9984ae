// The axes beside a stage: their ticks follow its camera.
import { h } from "../common/dom.js";
import type { Scene } from "../messages.js";
import type { Camera } from "./camera.js";

const DIGIT = 7; // its width in pixels

// Round numbers between two values, with about so many steps.
function ticks(low: number, high: number, steps: number): [number, string][] {
  const rough = (high - low) / steps;
  const top = Math.max(Math.abs(low), Math.abs(high));
  if (!(rough > 1e-13 * top) || !Number.isFinite(rough)) return [];
  const power = Math.floor(Math.log10(rough));
  const step = ([1, 2, 5].find((factor) => factor * 10 ** power >= rough) ?? 10) * 10 ** power;
  const digits = Math.min(Math.max(Math.floor(Math.log10(top)) - power + 1, 1), 15);
  const notation = top < 1e-3 || top >= 1e15 ? "scientific" : top >= 1e5 && digits < 5 ? "compact" : "standard";
  const { format } = new Intl.NumberFormat("en-US", { notation, maximumSignificantDigits: digits });
  const first = Math.ceil(low / step);
  const values = Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step + 0);
  return values.map((value) => [value, value ? format(value).replaceAll("-", "−") : "0"]);
}

export class Rulers {
  #marks = [h(".ticks"), h(".ticks")];
  #titles = [h("bdi"), h("bdi")];
  readonly elements = ["across", "up"].map((way, i) =>
    h(`.ruler.${way}`, { "data-value": way, hidden: true }, this.#marks[i], this.#titles[i]),
  );
  #shown = "";

  show({ rulers = [] }: Scene, camera: Camera) {
    const state = `${rulers} ${camera.version}`;
    if (state === this.#shown) return;
    this.#shown = state;
    const low = camera.unplace([0, camera.height]);
    const high = camera.unplace([camera.width, 0]);
    for (const [i, element] of this.elements.entries()) {
      element.hidden = !rulers[i];
      if (!rulers[i]) continue;
      const [title, origin, unit] = rulers[i];
      const [start, end] = [low[i], high[i]].map((place) => origin + place * unit);
      const length = i ? camera.height : camera.width;
      const marks = ticks(start, end, length / 55).flatMap(([value, label]) => {
        const at = (value - start) / (end - start);
        const fits = Math.min(at, 1 - at) * length >= (DIGIT * label.length) / 2; // or it would read as another number
        return fits ? h("span", { style: `--at: ${100 * at}%` }, label) : [];
      });
      this.#marks[i].replaceChildren(...marks);
      this.#titles[i].textContent = this.#titles[i].title = title;
    }
  }
}
