// A picture beside what the kept solution makes of it: see quantised.py.
import { cleared, h, setText } from "../common/dom.js";
import { term } from "../common/terms.js";

const bitmap = (png) => createImageBitmap(new Blob([png]));

export class Quantised {
  constructor() {
    this.canvases = ["original", "rebuilt", "codebook"].map((name) => h(`canvas.${name}`, { role: "img", "aria-label": `The ${name}` }));
    [this.titles, this.psnr] = [this.canvases.map(() => h("span")), h("b", { "data-value": "psnr" })];
    const score = h("span", {}, term("psnr", "PSNR"), " ", this.psnr, " dB");
    this.elements = this.canvases.map((canvas, i) => h("figure.picture", {}, h("figcaption", {}, this.titles[i], i === 1 && score), h(".mount", {}, canvas)));
    this.painting = Promise.resolve(); // in order, although decoding takes its time
    new ResizeObserver(() => this.paintCodes()).observe(this.canvases[2]);
  }

  show({ original, rebuilt }) {
    this.painting = this.painting.then(async () => {
      for (const [i, picture] of [original, rebuilt].entries()) {
        if (!picture) continue;
        const [image, codes] = await Promise.all([picture.png, picture.codes].map((png) => png && bitmap(png)));
        Object.assign(this.canvases[i], { width: image.width, height: image.height }).getContext("2d").drawImage(image, 0, 0);
        setText(this.titles[i], picture.title);
        if (!codes) continue;
        this.codes = codes;
        setText(this.titles[2], picture.book);
        setText(this.psnr, picture.psnr);
        this.paintCodes();
      }
    });
  }

  // They come in one row of squares, and are laid out as large as there is room for.
  paintCodes() {
    const [{ codes }, { clientWidth: width, clientHeight: height }] = [this, this.canvases[2]];
    if (!codes || !width) return;
    const [context, count] = [cleared(this.canvases[2], width, height), codes.width / codes.height];
    let size = 90;
    while (size > 2 && Math.floor(width / size) * Math.floor(height / size) < count) size--;
    const [across, gap] = [Math.floor(width / size), size > 12 ? 3 : 1];
    context.imageSmoothingEnabled = false;
    for (let j = 0; j < count; j++) {
      context.drawImage(codes, j * codes.height, 0, codes.height, codes.height, (j % across) * size, Math.floor(j / across) * size, size - gap, size - gap);
    }
  }
}
