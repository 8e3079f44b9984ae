// The header, and the view under it.
import { h, icon } from "./dom.js";
import { followTheme, isDark } from "./theme.js";

export function render({ model }) {
  const choose = (theme) => theme && (document.body.dataset.randomswapTheme = localStorage.randomswapTheme = theme);
  choose(localStorage.randomswapTheme);
  document.head.append(h("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }));
  const toggle = h("button.theme", { "aria-label": "Dark theme", title: "Light or dark", onclick: () => choose(isDark() ? "light" : "dark") },
    icon("M8 2a6 6 0 0 0 0 12z"),
  );
  let compared = "Race";
  const tab = (name, target = () => name) => h("button", { onmousedown: (event) => event.preventDefault(), onclick: () => (model.tab = target()) }, name);
  const [views, parts] = [[tab("Explore"), tab("Compare", () => compared), tab("Theory")], ["Race", "Time and variation", "Table"].map((name) => tab(name))];
  const [lesser, slots] = [h("nav.parts", { "aria-label": "Compare" }, parts), model.get_child("slots").map((slot) => h("div", {}, slot))];
  const root = h(".root.frame", {},
    h("header", {}, h("h1", {}, "Random Swap"), h("nav.views", { "aria-label": "Views" }, views), lesser, toggle),
    h("main", {}, slots),
  );
  const showTab = () => {
    lesser.hidden = !parts.some((part) => part.textContent === model.tab);
    if (!lesser.hidden) compared = model.tab;
    for (const button of [...views, ...parts]) {
      button.setAttribute("aria-current", button === views[1] ? !lesser.hidden : button.textContent === model.tab);
    }
    slots.forEach((slot, i) => (slot.hidden = i !== ({ Explore: 0, Race: 1, Theory: 3 }[model.tab] ?? 2)));
  };
  model.on("tab", showTab);
  showTab();
  followTheme(root, new AbortController().signal, ({ dark }) => {
    toggle.setAttribute("aria-pressed", dark);
    document.documentElement.style.colorScheme = dark ? "dark" : "light";
  });
  return root;
}
