// Fills a Bokeh plot of charts.py in the browser, so that neither its data nor its colours go back to the server.

export class Chart {
  constructor(plot) {
    this.plot = plot;
    this.axes = [...plot.left, ...plot.right, ...plot.below];
    this.cursor = plot.center.find((model) => model.name === "cursor");
  }

  fill({ axes, data }) {
    this.last = { axes, data };
    for (const axis of this.axes) {
      const { start, end, ticks, labels } = axes[axis.name];
      const key = JSON.stringify(axes[axis.name]);
      if (key === this[`shown ${axis.name}`]) continue;
      this[`shown ${axis.name}`] = key;
      this.plot[axis.name === "x" ? "x_range" : "y_range"].setv({ start, end });
      axis.ticker.setv({ ticks });
      axis.setv({ major_label_overrides: new Map(ticks.map((tick, i) => [tick, labels[i]])) });
    }
    for (const { name, data_source: source } of this.plot.renderers) {
      const { x = [], y = [], text, series = [] } = data[name] ?? {};
      const blank = Array.from(x, () => "");
      source.data = { x, y, text: text ?? blank, colour: blank.map((_, i) => this.colour(`series-${series[i] ?? 0}`)) };
    }
  }

  // Of charts that share their x axis, only the lowest needs to label it.
  labelX(visible) {
    this.plot.below[0].setv({ visible });
  }

  point(location) {
    this.cursor.setv({ location });
  }

  dress({ colour }) {
    this.colour = colour;
    if (this.last) this.fill(this.last);
    for (const axis of this.axes) axis.setv({ major_label_text_color: colour("muted") });
    for (const model of this.plot.center) {
      model.setv(model === this.cursor ? { line_color: colour("ink") } : { grid_line_color: colour("line") });
    }
    for (const { glyph } of this.plot.renderers) {
      for (const name of ["line_color", "fill_color", "text_color"]) {
        if (name in glyph.properties && glyph.tags[0] !== "series") glyph.setv({ [name]: { value: colour(glyph.tags[0]) } });
      }
    }
  }
}
