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
