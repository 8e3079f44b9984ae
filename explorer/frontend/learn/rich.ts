// The pieces of a lesson's text as elements: see lessons/markdown.py. A cell of a table lasts until the next mark.
import temml from "temml";
import { h } from "../common/dom.js";

// A card is narrow, and only a formula that is set inline breaks into lines. Environments and tags need a display.
function formula(tex: string, alone: boolean) {
  const element = h(alone ? "span.formula" : "span");
  const displayMode = alone && /\\(begin|tag|\\)/.test(tex);
  try {
    temml.render(tex, element, { displayMode, wrap: "tex", throwOnError: true, maxExpand: 200 });
  } catch {
    element.replaceChildren(h("code", {}, tex));
  }
  return element;
}

export function rich(text: [string, string][]) {
  const whole = new DocumentFragment();
  let parent: ParentNode = whole;
  let table: HTMLTableElement | null = null;
  let src = "";
  for (const [words, tag] of text) {
    if (tag === "table") table = whole.appendChild(h("table"));
    else if (tag === "/table") parent = whole;
    else if (tag === "tr") table?.insertRow();
    else if (tag === "th" || tag === "td") parent = table?.rows[table.rows.length - 1].appendChild(h(tag)) ?? whole;
    else if (tag === "src") src = words.startsWith("data:image/") ? words : "";
    else if (tag === "br") parent.append(h("span.gap"));
    else if (tag === "pre")
      parent.append(
        h(
          "pre",
          {},
          words.split("\n").map((line) => h("div", {}, line || " ")),
        ),
      );
    else if (tag === "img") parent.append(h("img", { src, alt: words }));
    else if (tag === "math" || tag === "formula") parent.append(formula(words, tag === "formula"));
    else parent.append(["strong", "em", "code"].includes(tag) ? h(tag, {}, words) : words);
  }
  return [...whole.childNodes];
}
