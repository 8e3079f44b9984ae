// Making elements, with RE:DOM. Strings always become text, never markup.
import { el, svg } from "redom";

type Tag<Selector> = Selector extends `${infer Name}.${string}` ? Name : Selector;
type Made<S> = Tag<S> extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[Tag<S>] : HTMLElement;

// A property that is null is left out, and an empty `hidden` or `multiple` is true, as in markup.
export function h<S extends string>(selector: S, properties: object = {}, ...children: unknown[]): Made<S> {
  const given = Object.entries(properties).filter(([, value]) => value != null);
  const values = given.map(([name, value]) => [name, value === "" && /^(hidden|multiple)$/.test(name) ? true : value]);
  return el(selector as string, Object.fromEntries(values), children as Node[]) as Made<S>;
}

export const icon = (d: string) => svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d }));

export const CROSS = "M4 4l8 8M12 4l-8 8";

// A click on it leaves the focus where it is, so that Space goes on meaning Play.
export const aloofButton = (name: string, onclick: () => unknown, selector = "button") =>
  h(selector, { onclick, onmousedown: (event: Event) => event.preventDefault() }, name);

// An algorithm's initials and colour, as in the charts.
export const badge = ([series, initials]: [number, string]) =>
  h("i.series", { style: `background: var(--series-${series % 12})`, "aria-hidden": "true" }, initials);

// Someone who set a control with the pointer wants the keys to go on playing the run, not to work that control.
export function handBack(control: HTMLInputElement) {
  let pointed = false;
  const leave = () => pointed && control.closest<HTMLElement>(".root")?.focus({ preventScroll: true });
  (control.closest("label") ?? control).addEventListener("pointerdown", () => (pointed = true));
  control.addEventListener("keyup", ({ key }) => {
    if (key === "Tab") pointed = false;
    if (key === "Enter") leave();
  });
  if (control.type !== "number") control.addEventListener("change", leave);
}

// The browser's two stores, which a visitor may have forbidden.
function store(name: "localStorage" | "sessionStorage"): Record<string, string | undefined> {
  try {
    return window[name] ?? {};
  } catch {
    return {};
  }
}
export const kept = { always: store("localStorage"), inTab: store("sessionStorage") };

// A part of a store that is for one site alone, since all sites of an origin share the stores.
// What it lacks comes from the shared part, where earlier releases kept a visitor's draft.
export function partOf(whole: Record<string, string | undefined>, site: string, inherits: boolean) {
  return new Proxy({} as typeof whole, {
    get: (_, name: string) => whole[`${name} ${site}`] ?? (inherits ? whole[name] : undefined),
    set: (_, name: string, value: string) => Reflect.set(whole, `${name} ${site}`, value),
  });
}

// A screen reader would announce text that is set again.
export function setText(element: Node, text: string) {
  if (element.textContent !== text) element.textContent = text;
}

const formats = [0, 1, 2].map((digits) => new Intl.NumberFormat("en-US", { maximumFractionDigits: digits }));
export const grouped = (number: number, digits = 0) => formats[digits].format(number);

export const FONT = "Inter, -apple-system, BlinkMacSystemFont, Segoe UI, Roboto, Arial, sans-serif"; // as in base.css

export const letter = (i: number) => (i < 26 ? "" : "A") + String.fromCharCode(65 + (i % 26));

export const magnification = () => Number(document.body.dataset.randomswapScale ?? 1); // see present.js

// Pixels to a unit of CSS: the screen's, except while a picture is painted for download.
export const density = (): number => density.forced || devicePixelRatio * magnification();
density.forced = 0;

// Gives a canvas the pixels of its place on screen, and returns a cleared context that draws in CSS pixels.
export function cleared(canvas: HTMLCanvasElement, width: number, height: number) {
  const [columns, rows] = [width, height].map((size) => Math.max(1, Math.round(size * density())));
  if (canvas.width !== columns || canvas.height !== rows) [canvas.width, canvas.height] = [columns, rows];
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.setTransform(density(), 0, 0, density(), 0, 0);
  context.clearRect(0, 0, width + 1, height + 1);
  return context;
}
