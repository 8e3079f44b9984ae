// The areas that a step's labels cover, on screen.
import { Delaunay } from "d3-delaunay";
import type { Point } from "./camera.js";

// Each site's part of a rectangle. Of sites in one place, the first owns the cell.
export function voronoi(sites: Point[], width: number, height: number): Point[][] {
  const owners = [...new Map(sites.map((site, j): [string, number] => [site.join(), j]).reverse()).values()];
  const diagram = Delaunay.from(owners.map((j) => sites[j])).voronoi([0, 0, width, height]);
  const cells: Point[][] = sites.map(() => []);
  for (const [i, j] of owners.entries()) cells[j] = diagram.cellPolygon(i)?.slice(1) ?? [];
  return cells;
}

// The part of a polygon that lies in a cell.
function within(polygon: Point[], cell: Point[]) {
  return cell.reduce(
    (rest, [x0, y0], i) => {
      const [x1, y1] = cell[(i + 1) % cell.length];
      const sides = rest.map(([x, y]) => (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0));
      return rest.flatMap((a, j): Point[] => {
        const [b, side] = [rest, sides].map((list) => list[(j + 1) % rest.length]) as [Point, number];
        const t = sides[j] / (sides[j] - side);
        const crossing: Point[] =
          sides[j] < 0 === side < 0 ? [] : [[a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1])]];
        return sides[j] < 0 ? crossing : [a, ...crossing];
      });
    },
    cell.length ? polygon : [],
  );
}

// The released cell is shared out among the centroids.
export function regions(sites: Point[], centroids: Point[], released: number | null, width: number, height: number) {
  const areas = voronoi(sites, width, height).map((polygon, owner) => ({ owner, polygon }));
  if (released !== null) {
    const share = (cell: Point[], owner: number) => ({ owner, polygon: within(areas[released].polygon, cell) });
    areas.splice(released, 1, ...voronoi(centroids, width, height).map(share));
  }
  return areas.filter(({ polygon }) => polygon.length > 2);
}
