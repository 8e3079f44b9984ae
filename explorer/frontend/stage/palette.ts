// A colour for each cluster.
import { displayable, modeOklch, modeRgb, useMode } from "culori/fn";

export type Colour = [red: number, green: number, blue: number];

// Lightness, chroma and hue in Oklch. After blue and amber, each is the farthest from those before it, in both themes
// and with each kind of colour blindness. Later hues go round by the golden angle.
// biome-ignore format: a table
const SHADES = [
  [0.62, 0.17, 255], [0.78, 0.17, 75], [0.46, 0.17, 30], [0.78, 0.17, 195], [0.46, 0.17, 180], [0.46, 0.17, 315],
  [0.62, 0.17, 120], [0.68, 0.17, 0], [0.56, 0.1, 60], [0.73, 0.17, 285], [0.56, 0.1, 300], [0.56, 0.17, 345],
  [0.51, 0.17, 255], [0.68, 0.1, 210], [0.56, 0.17, 165], [0.68, 0.1, 60], [0.78, 0.1, 150], [0.62, 0.17, 315],
  [0.46, 0.17, 285], [0.51, 0.1, 345], [0.73, 0.1, 15], [0.62, 0.17, 15], [0.51, 0.17, 90], [0.46, 0.1, 15],
];

useMode(modeOklch);
const toRgb = useMode(modeRgb);
const palettes: Colour[][] = [[], []];

export function palette(k: number, dark: boolean) {
  const colours = palettes[Number(dark)];
  for (let j = colours.length; j < k; j++) {
    const [lightness, c, h] = SHADES[j] ?? [[0.62, 0.74, 0.51][j % 3], 0.15, 137.508 * j];
    const shade = { mode: "oklch" as const, l: lightness + (dark ? 0.09 : 0), c, h };
    while (!displayable(shade)) shade.c *= 0.95;
    const { r, g, b } = toRgb(shade);
    colours.push([r, g, b].map((value) => Math.round(255 * value)) as Colour);
  }
  return colours;
}

export const css = ([red, green, blue]: Colour, alpha = 1) => `rgb(${red} ${green} ${blue} / ${alpha})`;
