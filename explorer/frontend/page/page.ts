// The header, and the view under it. Each view is built when it is first opened.
import { aloofButton, CROSS, h, icon, kept } from "../common/dom.js";
import { presentButton } from "../common/present.js";
import { followTheme, isDark } from "../common/theme.js";
import { Slot, styled } from "../common/view.js";
import { compare } from "../compare/compare.js";
import type { Connection, ViewName } from "../connection/connection.js";
import { explore } from "../explore/explore.js";
import { learn } from "../learn/learn.js";
import type { Reply, Request } from "../messages.js";
import { race } from "../race/race.js";
import { theory } from "../theory/theory.js";
import { LostConnection } from "./lost-connection.js";
import styles from "./page.css";

const VIEWS = { explore, race, compare, theory, learn };
const PARTS = ["Race", "Time and variation", "Table"];
const TABS: Record<string, ViewName> = {
  Explore: "explore",
  Results: "explore",
  Race: "race",
  [PARTS[1]]: "compare",
  Table: "compare",
  Theory: "theory",
  Learn: "learn",
};

function themeButton() {
  const choose = (theme?: string) => {
    if (theme) document.body.dataset.randomswapTheme = kept.always.randomswapTheme = theme;
  };
  choose(kept.always.randomswapTheme);
  const onclick = () => choose(isDark() ? "light" : "dark");
  return h(
    "button.theme",
    { "aria-label": "Dark theme", title: "Light or dark", onclick },
    icon("M8 2a6 6 0 0 0 0 12z"),
  );
}

export function page(connection: Connection) {
  let current = "";
  let compared = "Race";
  const slots = new Map<ViewName, Slot>();
  const tab = (name: string, target = () => name) => aloofButton(name, () => target() === current || show(target()));
  const views = [tab("Explore"), tab("Results"), tab("Compare", () => compared), tab("Theory"), tab("Learn")];
  const parts = PARTS.map((name) => tab(name));
  const lesser = h("nav.parts", { "aria-label": "Compare" }, parts);
  const decline = () => {
    kept.always.randomswapOffered = "yes";
    offer.hidden = true;
  };
  const no = h("button", { "aria-label": "No lesson, thanks", onclick: decline }, icon(CROSS));
  const offer = h(
    ".offer",
    {},
    "New here?",
    tab("Start with lesson 1", () => "Learn"),
    no,
  );
  const lost = new LostConnection();
  connection.onDropped = () => lost.dropped();
  const root = h(".root.frame");
  const main = h("main", {}, lost.element);
  const toggle = themeButton();
  const nav = h("nav.views", { "aria-label": "Views" }, views);
  root.append(h("header", {}, h("h1", {}, "Random Swap"), nav, lesser, offer, presentButton(root), toggle), main);

  const wish = () => ({ table: current === "Table", results: current === "Results" });

  function heard(reply: Reply) {
    if (reply.type === "Bookmark" && !("lesson" in reply.state)) {
      const { link, settings } = reply.state as { link?: string; settings?: { data?: string } };
      const isOwn = link ? settings?.data === "own" : !Object.keys(reply.state).length; // outside Explore it is empty
      kept.inTab.randomswapOwnData = isOwn ? "yes" : "";
    }
    if (reply.type !== "GoToExplore") return;
    root.dataset.ledAway = ""; // an embedded page needs its header now, as the way back
    show("Explore");
  }

  function slotOf(name: ViewName) {
    const slot = slots.get(name) ?? new Slot(connection, name, VIEWS[name], { heard });
    if (!slots.has(name)) main.append(slot.element);
    slots.set(name, slot);
    return slot;
  }

  function show(name: string) {
    if (TABS[current] !== TABS[name]) slots.get(TABS[current])?.leave();
    kept.inTab.randomswapTab = current = name;
    lesser.hidden = !PARTS.includes(name);
    if (!lesser.hidden) compared = name;
    for (const button of [...views, ...parts])
      button.ariaCurrent = `${button === views[2] ? !lesser.hidden : button.textContent === name}`;
    if (name === "Learn") decline();
    offer.hidden = Boolean(kept.always.randomswapOffered) || name !== "Explore";
    const shown = slotOf(TABS[name]);
    for (const slot of slots.values()) slot.element.hidden = slot !== shown;
    main.scrollTop = 0;
    shown.open(wish());
  }

  // Whether the address names a run or a lesson. A reload is to come back to the latest step, and not to that.
  function followAddress() {
    const [found, link, lesson] = location.hash.match(/^#(?:run=(.*)|learn(?:-([1-9]\d{0,5}))?)$/) ?? [];
    if (!found) return false;
    history.replaceState(null, "", location.pathname + location.search);
    const slot = slotOf(link === undefined ? "learn" : "explore");
    const card = { lesson: Number(lesson) - 1, card: 0 };
    const begun = slot.channel.latest > 0;
    if (!begun && (link !== undefined || lesson)) slot.mark({ state: lesson ? card : { link } });
    show(link === undefined ? "Learn" : "Explore");
    if (begun && link !== undefined) slot.channel.send({ type: "OpenLink", text: link });
    if (begun && lesson) slot.channel.send({ type: "OpenCard", ...card });
    return true;
  }

  // Where a new session begins. Only Explore can bring the visitor's file into it.
  function wayBack(name: string) {
    const needsFile = kept.inTab.randomswapOwnData && !["explore", "learn"].includes(TABS[name]);
    return name in TABS && !needsFile ? name : "Explore";
  }

  document.head.append(h("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }));
  const begin = () => {
    followTheme(root, new AbortController().signal, () => {
      toggle.ariaPressed = `${isDark()}`;
      document.documentElement.style.colorScheme = isDark() ? "dark" : "light";
    });
    addEventListener("hashchange", followAddress);
    if (!followAddress()) show(wayBack(kept.inTab.randomswapTab ?? ""));
  };
  const connected = (is: boolean) => {
    lost.connected(is);
    if (!is) return;
    const stays = wayBack(current) === current;
    for (const slot of slots.values()) slot.reconnected(stays && !slot.element.hidden ? wish() : undefined);
    if (!stays) show("Explore");
  };
  // For what stands beside the views.
  const ask = (name: string, request: Request) => {
    if (name !== current) show(name);
    slotOf(TABS[name]).channel.send(request);
  };
  const halt = () => slots.get(TABS[current])?.halt();
  return { element: h("div", {}, styled(styles), root), begin, connected, ask, halt };
}
