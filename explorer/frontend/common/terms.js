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
    "How many true clusters are missed; at 0 each has a centroid. It judges centroids, not borders. Map each centroid to its nearest true centroid " +
      "and count those that get none, the orphans. Then do it the other way round.",
    "CI = max(true orphans, found orphans)",
  ],
  standIn: [
    "These data have no true clusters, so the best known solution at this k stands in for them: guided swap's, until a run of yours beats it. " +
      "The crosses are its centroids. CI counts in how many of them a solution differs; 0 means agreement, not that they are right.",
    "CI = max(its orphans, found orphans)",
  ],
  psnr: ["Peak signal-to-noise ratio: how close the rebuilt picture is to the original. Every 3 dB halve the squared error.", "PSNR = 10 log₁₀(255² / MSE of the pixels)"],
  trials: ["A trial is one swap, its repair and its tuning, kept or not."],
  accepted: ["A swap is accepted, and kept, if it lowers the error.", "MSE after < MSE before"],
  successful: [
    "An accepted swap is successful if it also fixes a missed cluster. This needs the true centroids.",
    "MSE after < MSE before, and CI after < CI before",
  ],
  race: ["The error of each algorithm's kept solution. A round is an iteration, a trial or a try, and these differ in cost: Time and variation compares by the clock.", "MSE = Σ ‖x − c(x)‖² / (N · d)"],
  descent: ["The error that stopping at that time would have given. Only time inside the algorithm counts: no drawing, compiling or preparing of the data.", "MSE = Σ ‖x − c(x)‖² / (N · d)"],
  spread: ["How much the result depends on luck. X-means chooses its own k, up to twice the true one, so its MSE can lie below the reference."],
  time: ["The median processor time of a run with the default options, without drawing, compiling or preparing the data."],
  median: ["The median of the runs' mean squared errors.", "MSE = Σ ‖x − c(x)‖² / (N · d)"],
  excess: ["The median MSE against the best known, or k-means from the true centroids, or else the lowest found. X-means may use more clusters, and so lie below."],
  success: ["The share of runs that miss no true cluster.", "runs with CI = 0 / runs"],
  runs: ["A button for each seed, with that run's CI on it. It opens the run in Explore."],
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
