// Pictures of steps, with their captions, painted by a stage that is not on screen.
import { density, FONT, h, pick } from "./dom.js";
import { Stage } from "./stage.js";

const STRIP = 70; // the height of the caption

export class Studio {
  constructor(live, ratio) {
    const shrink = Math.min(ratio > 1 ? 1 : 760 / live.camera.width, 760 / live.camera.height, 1);
    const [width, height] = [live.camera.width, live.camera.height].map((size) => Math.round(size * shrink));
    Object.assign(this, { ratio, stage: new Stage(() => false), view: { ...pick(live.camera, "zoom", "x", "y"), width, height } });
    this.stage.animate = () => {};
    this.stage.show(pick(live, "scene", "cast", "theme", "layers", "numbered"));
  }

  // The step, with its centroids a `share` of the way from the last one. Resolves to a PNG file.
  shoot(frame, share = 1) {
    const { stage, ratio, view: { width, height } } = this;
    if (frame !== stage.frame) stage.show({ frame });
    density.forced = ratio;
    stage.camera.look(this.view);
    stage.paint(share);
    density.forced = null;
    const canvas = h("canvas", { width: width * ratio, height: (height + STRIP) * ratio });
    const [context, { colour }] = [canvas.getContext("2d"), stage.theme];
    context.scale(ratio, ratio);
    context.fillStyle = colour("paper");
    context.fillRect(0, 0, width, height + STRIP);
    for (const layer of stage.canvases) context.drawImage(layer, 0, 0, width, height);
    const write = (text, y, size, ink) => {
      Object.assign(context, { font: `${size}px ${FONT}`, fillStyle: colour(ink) });
      context.fillText(text, 12, height + y, width - 24);
    };
    const words = `${frame.caption[0]}. ${frame.caption[1]}`.split(" ");
    context.font = `14px ${FONT}`;
    const fitting = words.findLastIndex((_, i) => context.measureText(words.slice(0, i + 1).join(" ")).width < width - 24) + 1;
    [words.slice(0, fitting), words.slice(fitting)].forEach((line, i) => write(line.join(" "), 22 + 18 * i, 14, "ink"));
    const ci = frame.ci != null && `CI ${frame.ci}${stage.cast.stand_in ? " against guided swap's best" : ""}`;
    write([stage.cast.title, `MSE ${frame.mse}${stage.cast.unit}`, ci, stage.scene.note, frame.legend].filter(Boolean).join(" · "), 60, 11.5, "muted");
    return new Promise((resolve) => canvas.toBlob((blob) => resolve(new File([blob], "frame.png"))));
  }
}
