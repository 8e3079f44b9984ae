// Making elements. Strings always become text, never markup.

export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child != null && child !== false));
  return element;
}

export function icon(path) {
  const make = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const svg = make("svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(make("path")).setAttribute("d", path);
  return svg;
}

export const CROSS = "M4 4l8 8M12 4l-8 8";

// A click on it leaves the focus where it is, so that Space goes on meaning Play.
export const aloofButton = (name, onclick, selector = "button") => h(selector, { onclick, onmousedown: (event) => event.preventDefault() }, name);

// An algorithm's initials and colour, as in the charts.
export const badge = ([series, initials]) => h("i.series", { style: `background: var(--series-${series % 10})`, "aria-hidden": "true" }, initials);

// Someone who set a control with the pointer wants the keys to go on playing the run, not to work that control.
export function handBack(control) {
  let pointed = false;
  const leave = () => pointed && control.closest(".root")?.focus({ preventScroll: true });
  (control.closest("label") ?? control).addEventListener("pointerdown", () => (pointed = true));
  control.addEventListener("keyup", ({ key }) => (key === "Tab" ? (pointed = false) : key === "Enter" && leave()));
  if (control.type !== "number") control.addEventListener("change", leave);
}

export const pick = (parts, ...names) => Object.fromEntries(names.filter((name) => name in parts).map((name) => [name, parts[name]]));

// The browser's two stores, which a visitor may have forbidden.
const store = (name) => {
  try {
    return window[name] ?? {};
  } catch {
    return {};
  }
};
export const kept = { always: store("localStorage"), inTab: store("sessionStorage") };

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

const formats = [0, 1, 2].map((digits) => new Intl.NumberFormat("en-US", { maximumFractionDigits: digits }));
export const grouped = (number, digits = 0) => formats[digits].format(number);

export const FONT = "Inter, -apple-system, BlinkMacSystemFont, Segoe UI, Roboto, Arial, sans-serif"; // as in base.css

export const letter = (i) => (i < 26 ? "" : "A") + String.fromCharCode(65 + (i % 26));

export const magnification = () => Number(document.body.dataset.randomswapScale ?? 1); // see present.js

// Pixels to a unit of CSS: the screen's, except while a picture is painted for download.
export const density = () => density.forced ?? devicePixelRatio * magnification();

// Gives a canvas the pixels of its place on screen, and returns a cleared context that draws in CSS pixels.
export function cleared(canvas, width, height) {
  const [columns, rows] = [width, height].map((size) => Math.max(1, Math.round(size * density())));
  if (canvas.width !== columns || canvas.height !== rows) [canvas.width, canvas.height] = [columns, rows];
  const context = canvas.getContext("2d");
  context.setTransform(density(), 0, 0, density(), 0, 0);
  context.clearRect(0, 0, width + 1, height + 1);
  return context;
}
