// The words for what runs try to improve. Those for the MSE are the usual terms.
import type { ObjectiveInfo } from "../messages.js";
import { h } from "./dom.js";
import { explain, term } from "./terms.js";

type Explanation = [text: string, formula?: string];

const FORMULA = "L = Σ log Σⱼ πⱼ N(x | μⱼ, Σⱼ) / N";
const MEANING = "How likely the mixture makes the points, as a logarithm and per point. Higher is better.";
const TERMS: Record<string, Record<string, Explanation>> = {
  "log-likelihood": {
    mse: [
      `${MEANING} The line is the kept mixture, and each dot a trial's result. ` +
        "The scale stretches near the dashed line, so that small gains show.",
      FORMULA,
    ],
    accepted: ["A swap is accepted, and kept, if it makes the points likelier.", "L after > L before"],
    successful: [
      "An accepted swap is successful if it also fixes a missed cluster. This needs the true centroids.",
      "L after > L before, and CI after < CI before",
    ],
    race: [`${MEANING} A round is an iteration or a trial, and these differ in cost.`, FORMULA],
    descent: [`${MEANING} The line is what stopping at that time would have given.`, FORMULA],
    spread: ["How much the result depends on luck. Further right is likelier."],
    median: [`The median of the runs. ${MEANING}`, FORMULA],
  },
};

export const MOST_OBJECTIVES = 1 + Object.keys(TERMS).length;

// As `term`, but in the words that suit this objective.
export function termFor(objective: string, name: string, ...label: unknown[]): HTMLElement {
  const explanation = TERMS[objective]?.[name];
  return explanation ? explain(h("span.term", { tabindex: 0 }, ...label), explanation as never) : term(name, ...label);
}

export const capitalised = (name: string) => name[0].toUpperCase() + name.slice(1);

// For `data-value`.
export const markOf = ({ name }: ObjectiveInfo) => name.toLowerCase();

// Each objective once, in the order in which they come.
export const distinct = (objectives: ObjectiveInfo[]) =>
  objectives.filter(({ name }, i) => objectives.findIndex((other) => other.name === name) === i);

// The name of a chart, for the first objective on show or for a further one.
export const chartName = (name: string, index: number) => (index ? `${name}-${index + 1}` : name);

// The layouts of one chart for each objective that may be on show.
export const forEachObjective = <Layout extends { name: string }>(layout: Layout): Layout[] =>
  Array.from({ length: MOST_OBJECTIVES }, (_, i) => ({ ...layout, name: chartName(layout.name, i) }));
