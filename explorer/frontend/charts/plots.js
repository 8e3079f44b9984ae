// What each chart is made of. With the colour "series", each mark has that of its algorithm.

const stairs = (name, colour, width = 2) => ["Step", name, colour, { mode: "after", line_width: width, line_join: "round" }];
const spots = (name, colour, size, style) => ["Scatter", name, colour, { size, ...style }];
const REFERENCE = [
  ["Line", "reference", "muted", { line_dash: [4, 3] }],
  ["Text", "label", "muted", { text_font_size: "11px", text_baseline: "top", y_offset: 4 }],
  ["Text", "above", "muted", { text_font_size: "11px", text_baseline: "bottom", y_offset: -1 }],
];
const NAMED_LINES = [
  ["MultiLine", "line", "series", { line_width: 2 }], spots("end", "series", 5),
  ["MultiLine", "leader", "series", { line_width: 1.25 }], spots("disc", "series", 19),
  ["Text", "initials", "paper", { text_font_size: "9px", text_font_style: "bold", y_offset: 0.5, text_align: "center", text_baseline: "middle" }],
];
const BANDS = [["Patches", "band", "series", { fill_alpha: 0.13, line_width: 0 }], ...NAMED_LINES];
const SPREAD = [
  spots("median", "ink", 20, { marker: "dash", angle: Math.PI / 2, line_width: 1.5 }),
  spots("dots", "series", 6, { fill_alpha: 0.7, line_width: 0 }),
];
const SWAPS = [
  spots("rejected", "rejected", 3.5, { line_width: 0, fill_alpha: 0.7 }), ...REFERENCE, stairs("kept", "ink"),
  spots("start", "ink", 5), spots("accepted", "accepted", 5), spots("successful", "successful", 11, { marker: "diamond" }),
];
export const FIGURE = [
  BANDS[0], ["Patches", "box", "series", { fill_alpha: 0.85, line_width: 0 }], NAMED_LINES[0],
  ["MultiLine", "whisker", "series", { line_width: 1.25, line_alpha: 0.5 }], spots("dots", "series", 7, { marker: { field: "text" } }),
  ["MultiLine", "predicted", "series", { line_width: 1.5, line_dash: [6, 4] }],
  ["Text", "note", "ink", { text_font_size: "12px", text_baseline: "middle", x_offset: 6 }],
];

export const PLOTS = {
  explore: [
    { name: "mse", rightAxis: true, glyphs: SWAPS },
    { name: "ci", glyphs: [stairs("kept", "missed"), spots("start", "missed", 5)] },
    { name: "swaps", glyphs: [stairs("accepted", "accepted", 3.5), stairs("successful", "successful", 1.75)] },
  ],
  race: [
    { name: "mse", rightAxis: true, glyphs: [...REFERENCE, ...NAMED_LINES] },
    { name: "ci", right: 16, glyphs: NAMED_LINES },
  ],
  survey: [
    { name: "time-mse", rightAxis: true, glyphs: [...REFERENCE, ...BANDS] },
    { name: "time-ci", right: 20, glyphs: BANDS },
    { name: "spread-mse", left: 124, right: 20, glyphs: SPREAD },
    { name: "spread-ci", left: 124, right: 20, glyphs: SPREAD },
  ],
};
