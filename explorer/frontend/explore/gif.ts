// Pictures as an animated GIF. All have one palette, or it would flicker, and each holds only what has changed.
import { applyPalette, GIFEncoder, quantize } from "gifenc";

const pixelsOf = (canvas: HTMLCanvasElement) =>
  (canvas.getContext("2d") as CanvasRenderingContext2D).getImageData(0, 0, canvas.width, canvas.height).data;

export class Gif {
  #encoder = GIFEncoder();
  #palette: number[][];
  #last?: Uint8Array;

  constructor(samples: HTMLCanvasElement[]) {
    const parts = samples.map(pixelsOf);
    const all = new Uint8Array(parts.length * parts[0].length);
    for (const [i, part] of parts.entries()) all.set(part, i * part.length);
    this.#palette = quantize(all, 255);
  }

  add(canvas: HTMLCanvasElement, delay: number) {
    const last = this.#last;
    const clear = this.#palette.length;
    const whole = applyPalette(pixelsOf(canvas), this.#palette);
    const changed = last ? whole.map((index, i) => (index === last[i] ? clear : index)) : whole;
    const colours = last ? { transparent: true, transparentIndex: clear } : { palette: [...this.#palette, [0, 0, 0]] };
    this.#encoder.writeFrame(changed, canvas.width, canvas.height, { ...colours, delay, dispose: 1 });
    this.#last = whole;
  }

  finished() {
    this.#encoder.finish();
    return this.#encoder.bytes();
  }
}
