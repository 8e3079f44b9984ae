// A colour for each cluster.
import { displayable, modeOklch, modeRgb, useMode } from "culori/fn";
import SHADES from "./shades.json";

export type Colour = [red: number, green: number, blue: number];

// SHADES has lightness, chroma and hue in Oklch. After blue and amber, each is the farthest from those before it, in both themes
// and with each kind of colour blindness. Later hues go round by the golden angle.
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
