// Voronoi cells, by clipping with half-planes. A polygon is a list of [x, y].

// The part of a polygon that is nearer to `own` than to `rival`.
function nearerPart(polygon, own, rival) {
  const [dx, dy] = [rival[0] - own[0], rival[1] - own[1]];
  const sides = polygon.map(([x, y]) => (x - own[0] - dx / 2) * dx + (y - own[1] - dy / 2) * dy);
  if (sides.every((side) => side <= 0)) return polygon;
  const part = [];
  polygon.forEach((a, i) => {
    const next = (i + 1) % polygon.length;
    if (sides[i] <= 0) part.push(a);
    if (sides[i] <= 0 !== sides[next] <= 0) {
      const [b, t] = [polygon[next], sides[i] / (sides[i] - sides[next])];
      part.push([a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1])]);
    }
  });
  return part;
}

// Each site's part of `area`. Of sites in one place, the first owns the cell.
export function voronoi(sites, area) {
  const reachOf = (cell, [x, y]) => 4 * Math.max(0, ...cell.map((p) => (p[0] - x) ** 2 + (p[1] - y) ** 2));
  return sites.map((own, j) => {
    let [cell, reach] = [area, Infinity];
    for (let i = 0; i < sites.length && cell.length; i++) {
      const square = (sites[i][0] - own[0]) ** 2 + (sites[i][1] - own[1]) ** 2;
      if (square === 0 && i < j) return [];
      if (square === 0 || square > reach) continue; // its border would pass outside every corner
      cell = nearerPart(cell, own, sites[i]);
      reach = reachOf(cell, own);
    }
    return cell;
  });
}

// The areas of a step's labels, as {owner, polygon}. The released cell is shared out among the centroids.
export function regions({ sites, centroids, released }, width, height) {
  const owned = (polygon, owner) => ({ owner, polygon });
  const cells = voronoi(sites, [[0, 0], [width, 0], [width, height], [0, height]]).map(owned);
  if (released != null) cells.splice(released, 1, ...voronoi(centroids, cells[released].polygon).map(owned));
  return cells.filter(({ polygon }) => polygon.length > 2);
}

// The owner of every pixel, at `ratio` pixels to a unit.
export function ownerMap(areas, columns, rows, ratio) {
  const owners = new Uint16Array(columns * rows);
  const [left, right] = [new Float64Array(rows), new Float64Array(rows)];
  const pixel = (value, limit) => Math.min(Math.max(Math.ceil(value * ratio - 0.5), 0), limit);
  for (const { owner, polygon } of areas) {
    const heights = polygon.map(([, y]) => pixel(y, rows));
    const [top, bottom] = [Math.min(...heights), Math.max(...heights)];
    left.fill(Infinity, top, bottom);
    right.fill(-Infinity, top, bottom);
    polygon.forEach(([x0, y0], i) => {
      const next = (i + 1) % polygon.length;
      const slope = (polygon[next][0] - x0) / (polygon[next][1] - y0);
      for (let row = Math.min(heights[i], heights[next]); row < Math.max(heights[i], heights[next]); row++) {
        const x = x0 + ((row + 0.5) / ratio - y0) * slope;
        left[row] = Math.min(left[row], x);
        right[row] = Math.max(right[row], x);
      }
    });
    for (let row = top; row < bottom; row++) {
      owners.fill(owner, row * columns + pixel(left[row], columns), row * columns + pixel(right[row], columns));
    }
  }
  return owners;
}
