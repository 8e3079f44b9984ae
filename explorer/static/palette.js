// A colour for each cluster, as [red, green, blue]. Hues go round by the golden angle, in three lightnesses.

function fromOklch(lightness, chroma, hue) {
  const [a, b] = [chroma * Math.cos(hue), chroma * Math.sin(hue)];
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
    const lightness = (dark ? [0.72, 0.83, 0.63] : [0.62, 0.74, 0.51])[j % 3];
    colours.push(fromOklch(lightness, [0.16, 0.15, 0.13][j % 3], 4.4 + 2.39996 * j));
  }
  return colours;
}

export const css = ([red, green, blue], alpha = 1) => `rgb(${red} ${green} ${blue} / ${alpha})`;
