// A recorded run with no server behind it: see files/page.py.
import { h } from "./common/dom.js";
import { presentButton } from "./common/present.js";
import { followTheme } from "./common/theme.js";
import { styled, type Theme } from "./common/view.js";
import { decode } from "./connection/decode.js";
import { RunScreen, STYLES } from "./explore/screen.js";
import type { Reply } from "./messages.js";
import styles from "./page/page.css";

const zipped = Uint8Array.from(atob(document.getElementById("run")?.textContent ?? ""), (letter) =>
  letter.charCodeAt(0),
);
const unzipped = new Response(new Blob([zipped]).stream().pipeThrough(new DecompressionStream("gzip")));
const replies = decode(await unzipped.arrayBuffer()) as Reply[];

const send = (name: string, value?: unknown) => screen.controls.player.command(name, value);
const takesWheel = (event: WheelEvent) => window === top || event.ctrlKey; // in a course page, the wheel scrolls
const screen: RunScreen = new RunScreen({ send() {}, latest: 0, at: null }, send, () => {}, takesWheel, true);
const frame = h(".root.frame.standalone");
const view = h(".root.explore", { tabindex: -1 }, h(".layout", {}, screen.elements));
frame.append(h("header", {}, h("h1", {}, document.title), presentButton(frame)), h("main", {}, view));
document.body.append(styled(...STYLES, styles), frame);
document.addEventListener("keydown", (event) => screen.controls.transport.onKey(event));
followTheme(frame, new AbortController().signal);
followTheme(view, new AbortController().signal, ((theme: Theme) => screen.setTheme(theme)) as () => void);
for (const reply of replies) {
  screen.controls.player.receive(reply, 0);
  screen.receive(reply);
}
