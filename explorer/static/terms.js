// Words that explain themselves on hover or focus.
import { h } from "./dom.js";

const TERMS = {
  mse: [
    "Mean squared error: how far points lie from their centroids, per point and dimension. The line is the kept " +
      "solution, and each dot a trial's result (a sample of them, late in a long run). The scale stretches near the " +
      "dashed line, so that small gains show.",
    "MSE = Σ ‖x − c(x)‖² / (N · d)",
  ],
  ci: [
    "How many true clusters are missed; 0 means the right structure. Map each centroid to its nearest true centroid " +
      "and count those that get none, the orphans. Then do it the other way round.",
    "CI = max(true orphans, found orphans)",
  ],
  trials: ["A trial is one swap, its repair and its tuning, kept or not."],
  accepted: ["A swap is accepted, and kept, if it lowers the error.", "MSE after < MSE before"],
  successful: [
    "An accepted swap is successful if it also fixes a missed cluster. This needs the true centroids.",
    "MSE after < MSE before, and CI after < CI before",
  ],
  swaps: ["Most accepted swaps only polish the solution. The few successful ones change its structure."],
};

// Shows `text`, and a formula under it, while `trigger` has the pointer or `focused` has the keyboard.
export function explain(trigger, [text, formula], focused = trigger) {
  const tip = h(".tip", { popover: "manual", role: "tooltip" }, text, formula && h("code", {}, formula));
  const show = () => {
    trigger.closest(".root").append(tip);
    tip.showPopover();
    const [box, own] = [trigger.getBoundingClientRect(), tip.getBoundingClientRect()];
    const below = box.bottom + own.height + 16 < innerHeight;
    tip.style.left = `${Math.max(8, Math.min(box.left, innerWidth - own.width - 8))}px`;
    tip.style.top = `${below ? box.bottom + 8 : box.top - own.height - 8}px`;
  };
  const hide = () => tip.remove();
  focused.setAttribute("aria-description", [text, formula].filter(Boolean).join(" "));
  trigger.addEventListener("pointerenter", show);
  focused.addEventListener("focus", () => focused.matches(":focus-visible:not(:hover)") && show());
  for (const event of ["pointerleave", "click"]) trigger.addEventListener(event, hide);
  for (const event of ["blur", "keydown"]) focused.addEventListener(event, hide);
  return trigger;
}

export const term = (name, ...label) => explain(h("span.term", { tabindex: 0 }, ...label), TERMS[name]);
