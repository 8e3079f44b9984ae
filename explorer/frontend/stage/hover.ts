// The cluster under the pointer.
import { grouped, h } from "../common/dom.js";
import type { Drawing, DrawnPartition, RunInfo, Scene } from "../messages.js";
import type { Camera, Point } from "./camera.js";
import type { Dots } from "./dots.js";

type Sight = { camera: Camera; dots: Dots; scene: Scene; run?: RunInfo };

// That of a centroid or a dot there, or else of the cell.
export function clusterAt({ camera, dots }: Sight, { centroids, sites, released }: DrawnPartition, pointer: Point) {
  const nearest = (places: Point[]) => {
    const gaps = places.map(camera.place).map(([x, y]) => Math.hypot(x - pointer[0], y - pointer[1]));
    return [gaps.indexOf(Math.min(...gaps)), Math.min(...gaps)];
  };
  const [centroid, gap] = nearest(centroids);
  const [site] = nearest(sites ?? []);
  return gap < 10 ? centroid : (dots.clusterAt(pointer) ?? (!sites ? undefined : site === released ? centroid : site));
}

export function describe(hint: HTMLElement, { camera, scene, run }: Sight, drawing: Drawing, j: number, [x, y]: Point) {
  const weight = drawing.sizes?.[j] ?? 0;
  const errors = [...(drawing.errors ?? [])];
  const mse = errors[j] / (weight * scene.dimensions) / 10 ** (run?.objective.exponent ?? 0);
  const share = errors[j] / (errors.reduce((sum, error) => sum + error) || 1);
  const size = scene.sizes ? `weight ${grouped(weight, 2)}` : `${grouped(weight)} point${weight === 1 ? "" : "s"}`;
  const error = `MSE ${mse.toLocaleString("en-US", { maximumSignificantDigits: 4 })}${run?.objective.unit}`;
  const mixing = drawing.mixing && `mixing weight ${grouped(100 * drawing.mixing[j], 1)}%`;
  const detail = mixing ?? (weight ? `${error} · ${grouped(100 * share, 1)}% of all error` : "");
  hint.replaceChildren(
    h("b", {}, `Cluster ${j}`),
    ` · ${size}${drawing.weights ? `, ${grouped(drawing.weights[j], 2)} in its ball` : ""}`,
    ...(detail ? [h("br"), detail] : []),
  );
  const across = x > camera.width - 270 ? "calc(-100% - 12px)" : "14px";
  const down = y > camera.height - 70 ? "-110%" : "16px";
  Object.assign(hint.style, { left: `${x}px`, top: `${y}px`, translate: `${across} ${down}` });
}
