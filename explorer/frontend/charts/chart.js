// A Bokeh plot that is made and filled in the browser, which spares the server half a second for each visitor.
import { FONT, h, magnification } from "../common/dom.js";

const make = (type, properties = {}) => new Bokeh.Models[type](properties);

// Bokeh cannot measure a magnified element, so base.css undoes that for a plot, and its sizes grow instead.
const magnified = (style) => Object.fromEntries(
  Object.entries(style).filter(([name]) => /size|width|offset/.test(name))
    .map(([name, size]) => [name, { value: typeof size === "string" ? `${parseFloat(size) * magnification()}px` : size * magnification() }]),
);

// `glyphs` is a list of [type, the name of its data, its colour, its style]: see plots.js.
function makePlot({ name, glyphs, rightAxis }) {
  const axis = (name) => make("LinearAxis", {
    name, ticker: make("FixedTicker"), axis_line_color: null, major_tick_line_color: null, major_tick_out: 0,
    major_label_text_font: FONT, major_label_standoff: 7, major_label_policy: make("NoOverlap", { min_distance: name === "x" ? 6 : 0 }),
  });
  const renderers = glyphs.map(([type, name, colour, style]) => {
    const [x, y] = ["MultiLine", "Patches"].includes(type) ? ["xs", "ys"] : ["x", "y"];
    const glyph = make(type, { [x]: { field: "x" }, [y]: { field: "y" }, ...(type === "Text" && { text_font: { value: FONT } }), ...style });
    return make("GlyphRenderer", { name, glyph, tags: [colour], data_source: make("ColumnDataSource", { data: { x: [], y: [], text: [], colour: [] } }) });
  });
  const y = axis("y");
  return make("Plot", {
    name, renderers, below: [axis("x")], left: [y], right: rightAxis ? [axis("right")] : [],
    center: [make("Grid", { dimension: 1, ticker: y.ticker }), make("Span", { dimension: "height", line_width: 1, line_alpha: 0.45 })],
    x_range: make("Range1d"), y_range: make("Range1d"), toolbar_location: null, title: null, sizing_mode: "stretch_both", min_height: 40,
    min_border_top: 4, min_border_bottom: 6,
    background_fill_color: null, border_fill_color: null, outline_line_color: null,
  });
}

export class Chart {
  constructor(layout) {
    Object.assign(this, { layout, name: layout.name, element: h(".plot"), labelled: true });
  }

  // Takes any of content, cursor, labelled (whether the x axis is) and theme. The stage gets to paint first.
  show(parts) {
    Object.assign(this, parts);
    if (this.plot) return this.update(parts);
    if (!this.content || !this.theme || this.coming) return;
    this.coming = requestAnimationFrame(() => setTimeout(async () => {
      await globalThis.bokehLoading;
      this.plot = makePlot(this.layout);
      this.update(this);
      const roots = [this.plot];
      Bokeh.embed.add_document_standalone(new (Bokeh.require("document").Document)({ roots }), this.element);
    }));
  }

  update({ content, theme }) {
    const { below, left, right, center: [grid, cursor], renderers } = this.plot;
    const [axes, { colour }] = [[...below, ...left, ...right], this.theme];
    below[0].setv({ visible: this.labelled });
    cursor.setv({ location: this.cursor ?? null });
    if (theme) {
      for (const axis of axes) axis.setv({ major_label_text_color: colour("muted"), major_label_text_font_size: `${11 * magnification()}px` });
      renderers.forEach(({ glyph }, i) => glyph.setv(magnified(this.layout.glyphs[i][3])));
      grid.setv({ grid_line_color: colour("line") });
      cursor.setv({ line_color: colour("ink") });
      for (const { glyph, tags: [tag] } of renderers) {
        for (const name of ["line_color", "fill_color", "text_color"].filter((name) => name in glyph.properties)) {
          glyph.setv({ [name]: tag === "series" ? { field: "colour" } : { value: colour(tag) } });
        }
      }
    }
    if (!content && !theme) return;
    // Fixed borders: the plots line up, and new tick labels cost no layout.
    const [min_border_left, min_border_right] = [this.content.margin ?? this.layout.left ?? 54, this.layout.right ?? 50].map((size) => Math.round(size * magnification()));
    this.plot.setv({ min_border_left, min_border_right });
    for (const axis of axes) this.scale(axis, this.content.axes[axis.name]);
    for (const { name, data_source: source } of renderers) {
      const { x = [], y = [], text, series = [] } = this.content.data[name] ?? {};
      const blank = Array.from(x, () => "");
      source.data = { x, y, text: text ?? blank, colour: blank.map((_, i) => colour(`series-${series[i] ?? 0}`)) };
    }
  }

  scale(axis, { start, end, ticks, labels }) {
    const key = JSON.stringify([start, end, ticks, labels]);
    if (key === this[`shown ${axis.name}`]) return;
    this[`shown ${axis.name}`] = key;
    this.plot[axis.name === "x" ? "x_range" : "y_range"].setv({ start, end });
    axis.ticker.setv({ ticks });
    axis.setv({ major_label_overrides: new Map(ticks.map((tick, i) => [tick, labels[i]])) });
  }
}
