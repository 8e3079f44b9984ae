// Presenting: full screen, with all of a frame magnified, so that its layout is that of a small window.
import { h, icon } from "./dom.js";
import { isPresenting } from "./theme.js";

const [WIDE, HIGH] = [810, 596];

// Which way a clicker's key turns the page, if it is one.
export function turnOf(event) {
  const keys = { PageUp: -1, PageDown: 1, ...(isPresenting() && { ArrowLeft: -1, ArrowRight: 1 }) };
  return event.composedPath()[0].matches?.("select, input") ? undefined : keys[event.key];
}

export function presentButton(frame) {
  const { dataset } = document.body;
  const fit = (on = isPresenting()) => {
    const scale = on ? Math.max(Math.min(innerWidth / WIDE, innerHeight / HIGH), 1) : 1;
    frame.style.setProperty("--scale", scale);
    if (on) dataset.randomswapScale = scale;
    else delete dataset.randomswapScale;
    button.setAttribute("aria-pressed", on);
  };
  const present = (on) => {
    fit(on);
    button.blur(); // a clicker's keys are for the run
    (on ? document.documentElement.requestFullscreen?.() : document.fullscreenElement && document.exitFullscreen())?.catch(() => {});
  };
  const button = h("button.present", { title: "Key: P", "aria-label": "Present", "aria-pressed": "false", onclick: () => present(!isPresenting()) },
    icon("M2 3h12v8H2zM8 11v2.5M5.5 13.5h5"), h("span", {}, "Present"),
  );
  addEventListener("resize", () => fit());
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || fit(false));
  document.addEventListener("keydown", (event) => {
    if (event.composedPath()[0].matches?.("select, input:not([type=range], [type=checkbox])") || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "p" || event.key === "P") present(!isPresenting());
    else if (event.key === "Escape" && isPresenting()) present(false);
    else if (event.key === "F5" && isPresenting()) event.preventDefault(); // a clicker's start button
  });
  return button;
}
