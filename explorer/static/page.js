// The header, and the view under it.
import { aloofButton, CROSS, h, icon, kept } from "./dom.js";
import { presentButton } from "./present.js";
import { followTheme, isDark } from "./theme.js";

const PARTS = ["Race", "Time and variation", "Table"];
const SLOTS = { Explore: 0, Race: 1, "Time and variation": 2, Table: 2, Theory: 3, Learn: 4 }; // as in page.py

export function render({ model }) {
  // Such a link would put its reader into the session of whoever made it.
  if ([...new URLSearchParams(location.search).keys()].some((key) => key.startsWith("bokeh-"))) {
    location.replace(location.pathname + location.hash);
    return h("div");
  }
  const choose = (theme) => theme && (document.body.dataset.randomswapTheme = kept.always.randomswapTheme = theme);
  choose(kept.always.randomswapTheme);
  document.head.append(h("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }));
  const toggle = h("button.theme", { "aria-label": "Dark theme", title: "Light or dark", onclick: () => choose(isDark() ? "light" : "dark") },
    icon("M8 2a6 6 0 0 0 0 12z"),
  );
  let compared = "Race";
  const tab = (name, target = () => name) => aloofButton(name, () => (model.tab = target()));
  const [views, parts] = [[tab("Explore"), tab("Compare", () => compared), tab("Theory"), tab("Learn")], PARTS.map((name) => tab(name))];
  const [lesser, slots] = [h("nav.parts", { "aria-label": "Compare" }, parts), model.get_child("slots").map((slot) => h("div", {}, slot))];
  const decline = () => ((kept.always.randomswapOffered = "yes"), (offer.hidden = true));
  const offer = h(".offer", {}, "New here?", tab("Start with lesson 1", () => "Learn"),
    h("button", { "aria-label": "No lesson, thanks", onclick: decline }, icon(CROSS)),
  );
  const lost = h(".lost", { role: "alert", hidden: "" }, "The connection to the server is lost. Reloading comes back to this step.",
    h("button.primary", { onclick: () => location.reload() }, "Reload"),
  );
  const root = h(".root.frame");
  root.append(
    h("header", {}, h("h1", {}, "Random Swap"), h("nav.views", { "aria-label": "Views" }, views), lesser, offer, presentButton(root), toggle),
    h("main", {}, lost, slots),
  );
  const showTab = () => {
    lesser.hidden = !PARTS.includes(model.tab);
    if (!lesser.hidden) compared = model.tab;
    for (const button of [...views, ...parts]) {
      button.setAttribute("aria-current", button === views[1] ? !lesser.hidden : button.textContent === model.tab);
    }
    slots.forEach((slot, i) => (slot.hidden = i !== SLOTS[model.tab]));
    if (model.tab === "Learn") decline();
    offer.hidden = Boolean(kept.always.randomswapOffered) || model.tab !== "Explore";
  };
  const [learning, lesson] = location.hash.match(/^#learn(?:-([1-9]\d*))?$/) ?? [];
  const last = learning ? "Learn" : !location.hash && kept.inTab.randomswapTab;
  if (lesson) kept.inTab["randomswap-learn"] = JSON.stringify({ card: [lesson - 1, 0] }); // see connect.js
  if (learning) history.replaceState(null, "", location.pathname);
  model.on("tab", () => ((kept.inTab.randomswapTab = model.tab), showTab()));
  model.on("after_render", () => setTimeout(() => last in SLOTS && (model.tab = last)));
  kept.inTab.randomswapTab = last || "Explore";
  model.document.on_event("connection_lost", () => (lost.hidden = false));
  showTab();
  followTheme(root, new AbortController().signal, ({ dark }) => {
    toggle.setAttribute("aria-pressed", dark);
    document.documentElement.style.colorScheme = dark ? "dark" : "light";
  });
  return root;
}
