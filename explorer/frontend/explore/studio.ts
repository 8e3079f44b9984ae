// Pictures of steps, with their captions, painted by a stage that is not on screen.
import { density, FONT, h } from "../common/dom.js";
import type { WholeFrame } from "../player/recording.js";
import { Stage } from "../stage/stage.js";

const STRIP = 70; // the height of the caption

export class Studio {
  #stage = new Stage(() => false);

  constructor(
    { scene, run, theme, layers, numbered, camera }: Stage,
    readonly ratio: number,
  ) {
    const shrink = Math.min(ratio > 1 ? 1 : 760 / camera.width, 760 / camera.height, 1);
    const [width, height] = [camera.width, camera.height].map((size) => Math.round(size * shrink));
    this.#stage.animate = () => {};
    this.#stage.show({ scene, run, theme, layers, numbered });
    this.#view = { zoom: camera.zoom, x: camera.x, y: camera.y, width, height };
  }

  #view;

  // The step, with its centroids a `share` of the way from the last one.
  shoot({ picture, caption, numbers }: WholeFrame, share = 1) {
    const stage = this.#stage;
    const { ratio } = this;
    const { width, height } = this.#view;
    if (picture !== stage.frame) stage.show({ frame: picture });
    density.forced = ratio;
    stage.camera.look(this.#view);
    stage.paint(share);
    density.forced = 0;
    const canvas = h("canvas", { width: width * ratio, height: (height + STRIP) * ratio });
    const context = canvas.getContext("2d") as CanvasRenderingContext2D;
    const { colour } = stage.theme;
    const { run } = stage;
    context.scale(ratio, ratio);
    context.fillStyle = colour("paper");
    context.fillRect(0, 0, width, height + STRIP);
    for (const layer of stage.canvases) context.drawImage(layer, 0, 0, width, height);
    const write = (text: string, y: number, size: number, ink: string) => {
      Object.assign(context, { font: `${size}px ${FONT}`, fillStyle: colour(ink) });
      context.fillText(text, 12, height + y, width - 24);
    };
    const words = caption.join(". ").split(" ");
    context.font = `14px ${FONT}`;
    const fitting =
      words.findLastIndex((_, i) => context.measureText(words.slice(0, i + 1).join(" ")).width < width - 24) + 1;
    write(words.slice(0, fitting).join(" "), 22, 14, "ink");
    write(words.slice(fitting).join(" "), 40, 14, "ink");
    const written = (value: string) => `${run?.objective.name} ${value}${run?.objective.unit}`;
    const [now, kept] = numbers.trial_objective ? [`${written(numbers.trial_objective)} as shown`, "kept "] : ["", ""];
    const index = run?.stand_in ? `CI* ${numbers.ci} from the best known` : `CI ${numbers.ci}`;
    const ci = numbers.ci !== null && kept + index;
    const facts = [
      run?.title,
      now,
      kept + written(numbers.objective),
      ci,
      stage.scene.naming,
      stage.scene.note,
      picture.legend,
    ];
    write(facts.filter(Boolean).join(" · "), 60, 11.5, "muted");
    return canvas;
  }
}
