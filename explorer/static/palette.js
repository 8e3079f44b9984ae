// A colour for each cluster, as [red, green, blue].

// Lightness, chroma and hue in Oklch. After blue and amber, each is the farthest from those before it, in both themes
// and with each kind of colour blindness. Later hues go round by the golden angle.
const SHADES = [
  [0.62, 0.17, 255], [0.78, 0.17, 75], [0.46, 0.17, 30], [0.78, 0.17, 195], [0.46, 0.17, 180], [0.46, 0.17, 315],
  [0.62, 0.17, 120], [0.68, 0.17, 0], [0.56, 0.1, 60], [0.73, 0.17, 285], [0.56, 0.1, 300], [0.56, 0.17, 345],
  [0.51, 0.17, 255], [0.68, 0.1, 210], [0.56, 0.17, 165], [0.68, 0.1, 60], [0.78, 0.1, 150], [0.62, 0.17, 315],
  [0.46, 0.17, 285], [0.51, 0.1, 345], [0.73, 0.1, 15], [0.62, 0.17, 15], [0.51, 0.17, 90], [0.46, 0.1, 15],
];

function fromOklch(lightness, chroma, hue) {
  const [a, b] = [Math.cos, Math.sin].map((part) => chroma * part((hue * Math.PI) / 180));
  const l = (lightness + 0.3963 * a + 0.2158 * b) ** 3;
  const m = (lightness - 0.1056 * a - 0.0639 * b) ** 3;
  const s = (lightness - 0.0895 * a - 1.2915 * b) ** 3;
  const linear = [
    4.0767 * l - 3.3077 * m + 0.231 * s,
    -1.2684 * l + 2.6098 * m - 0.3413 * s,
    -0.0042 * l - 0.7034 * m + 1.7076 * s,
  ];
  if (linear.some((value) => value < 0 || value > 1)) return fromOklch(lightness, chroma * 0.95, hue);
  return linear.map((value) => Math.round(255 * (value < 0.0031 ? 12.92 * value : 1.055 * value ** (1 / 2.4) - 0.055)));
}

const palettes = { true: [], false: [] };

export function palette(k, dark) {
  const colours = palettes[dark];
  for (let j = colours.length; j < k; j++) {
    const [lightness, chroma, hue] = SHADES[j] ?? [[0.62, 0.74, 0.51][j % 3], 0.15, 137.508 * j];
    colours.push(fromOklch(lightness + 0.09 * dark, chroma, hue));
  }
  return colours;
}

export const css = ([red, green, blue], alpha = 1) => `rgb(${red} ${green} ${blue} / ${alpha})`;
