// The estimate of α on a stage: each pair of clusters that was tested, and what came of it.
import { h } from "../common/dom.js";
import { circle, fill, stroke, trace } from "../stage/marks.js";
import { Stage } from "../stage/stage.js";

const VERDICTS = {
  neighbours: { name: "neighbours", width: 2.2, dash: [] },
  apart: { name: "too far apart", width: 1.2, dash: [5, 5] },
  blocked: { name: "another centroid is nearer to the midpoint", width: 1.2, dash: [0.5, 5] },
};

export class Neighbours {
  constructor() {
    this.stage = new Stage(() => true);
    this.stage.onPaint = () => this.paint();
    const keys = Object.entries(VERDICTS).map(([verdict, { name }]) => h("span", {}, h(`i.${verdict}`), name));
    const caption = h("figcaption", {}, h("span", {}, "Pairs of clusters, and their midpoints"), h("small.legend", {}, keys, h("span", {}, h("i.closest"), "closest points")));
    this.element = h("figure.card.pairs", { hidden: "" }, caption, h(".scene", {}, this.stage.element));
  }

  show(picture, theme) {
    this.element.hidden = !picture;
    if (picture) this.stage.show({ ...(picture !== this.picture && picture), theme, layers: {} });
    this.picture = picture;
  }

  paint() {
    const { camera, frame, pairs, theme: { colour }, canvases } = this.stage;
    const context = canvases[2].getContext("2d");
    for (const [verdict, a, b, closest] of pairs) {
      const ends = [a, b].map((j) => camera.place(frame.partition.centroids[j]));
      const [ink, { width, dash }] = [colour(verdict === "neighbours" ? "ink" : "muted"), VERDICTS[verdict]];
      const fine = Math.min(Math.hypot(ends[0][0] - ends[1][0], ends[0][1] - ends[1][1]) / 50, 1);
      trace(context, ends);
      stroke(context, ink, width * Math.sqrt(fine), dash);
      if (closest.length) {
        const points = closest.map((place) => camera.place(place));
        context.globalAlpha = verdict === "neighbours" ? 1 : 0.4;
        trace(context, points);
        stroke(context, colour("crowded"), 1.2 * fine);
        for (const point of points) circle(context, point, 2.6 * fine), stroke(context, colour("crowded"), 1.4 * fine);
        context.globalAlpha = 1;
      }
      circle(context, ends[0].map((value, i) => (value + ends[1][i]) / 2), (closest.length ? 3.6 : 2.2) * fine);
      fill(context, verdict === "neighbours" ? ink : colour("paper"));
      stroke(context, ink, 1.2);
    }
  }
}
