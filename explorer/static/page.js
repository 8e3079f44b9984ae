// The header, and the view under it.
import { h, icon } from "./dom.js";
import { followTheme, isDark } from "./theme.js";

export function render({ model }) {
  const choose = (theme) => theme && (document.body.dataset.randomswapTheme = localStorage.randomswapTheme = theme);
  choose(localStorage.randomswapTheme);
  const toggle = h("button.theme", { "aria-label": "Dark theme", title: "Light or dark", onclick: () => choose(isDark() ? "light" : "dark") },
    icon("M8 2a6 6 0 0 0 0 12z"),
  );
  const root = h(".root.frame", {},
    h("header", {}, h("h1", {}, "Random Swap"), h("p", {}, "Why k-means gets stuck, and how one swap gets it out"), toggle),
    h("main", {}, model.get_child("view")),
  );
  followTheme(root, new AbortController().signal, ({ dark }) => {
    toggle.setAttribute("aria-pressed", dark);
    document.documentElement.style.colorScheme = dark ? "dark" : "light";
  });
  return root;
}
