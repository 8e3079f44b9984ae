// "Write your own": an editor beside the views. The draft stays in this browser.
import { h, kept, setText } from "../common/dom.js";
import type { editor } from "../editor.js";
import * as drafts from "./drafts.js";
import { address, fetched } from "./files.js";
import { packed, unpacked } from "./packing.js";
import type { Fault, FromWorker, Python } from "./python.js";

const EXAMPLES = {
  first_rule: "A first swap rule",
  swap_rule: "A rule that aims",
  minibatch: "Mini-batch k-means",
  bisecting: "Bisecting k-means",
  breathing: "Breathing k-means",
};
const FROM_A_LINK = "This code came in a link. It runs only if you press Run or Race, so read it first.";

export interface Stagehand {
  show(algorithm: string, race: boolean, link?: string): void;
  stop(): Promise<boolean>; // whether Python had to be started anew
}

export class Desk {
  #menu = h("select", { "aria-label": "Start from", onchange: () => this.#choose() });
  #sheet = h(".sheet");
  #said = h("p.said", { role: "status" });
  #printed = h("pre", { "aria-label": "Printed", tabindex: 0, hidden: true });
  #editor?: Promise<ReturnType<typeof editor>>;
  #examples: Record<string, string> = {};
  #opened: drafts.Opened = { title: "", code: "" };
  #wishes: { race: boolean; link?: string }[] = []; // one for each Run that is on its way
  readonly element: HTMLElement;
  readonly button = h("button.write", { "aria-expanded": "false", onclick: () => this.toggle() }, "Write your own");

  constructor(
    readonly python: Python,
    readonly stagehand: Stagehand,
  ) {
    this.#fillMenu();
    const buttons = [
      h("button.primary", { title: "Ctrl+Enter", onclick: () => this.#run(false) }, "Run"),
      h("button", { title: "Against Random Swap", "aria-label": "Race it", onclick: () => this.#run(true) }, "Race"),
      h("button", { "aria-label": "Stop the code", onclick: () => this.stop() }, "Stop"),
      this.#menu,
      h("button", { "aria-label": "Copy a link to the code", onclick: () => this.#share() }, "Link"),
    ];
    const properties = { "aria-label": "Write your own", hidden: true };
    this.element = h("aside.desk", properties, h(".tools", {}, buttons), this.#said, this.#sheet, this.#printed);
    for (const name of ["keydown", "paste"]) this.element.addEventListener(name, (event) => event.stopPropagation());
    python.listeners.push((message) => this.#receive(message));
    if (kept.inTab.randomswapWriting === "true") this.toggle(true);
  }

  toggle(open = Boolean(this.element.hidden)) {
    this.element.hidden = !open;
    this.button.ariaExpanded = kept.inTab.randomswapWriting = `${open}`;
    if (open) this.#editor ??= this.#make();
  }

  async offer(text: string, run?: string) {
    this.toggle(true);
    const [code, sheet] = await Promise.all([unpacked(text).catch(() => null), this.#editor]);
    if (code === null) return this.#say("The code in this link is damaged or incomplete; copy all of it again.", "bad");
    if (sheet) this.#open(sheet, { title: "Code from a link", code, link: { run } });
  }

  async stop() {
    const anew = await this.stagehand.stop();
    if (anew) this.#wishes = [];
    this.#say(anew ? "Stopped. Python starts anew, and your code is as you left it." : "Stopped.");
  }

  async #make() {
    this.#say("Write a swap rule or a whole algorithm in NumPy. In the editor, Escape and then Tab moves on.");
    const [module, examples] = await Promise.all([import(address("editor.js")), fetched("examples.json")]);
    this.#examples = JSON.parse(new TextDecoder().decode(examples));
    const made = (module.editor as typeof editor)(
      this.#sheet,
      (code) => this.#keep(code),
      () => this.#run(false),
    );
    this.#open(made, drafts.lastOpened() ?? this.#example("first_rule"));
    return made;
  }

  #fillMenu() {
    const versions = drafts.versions().map(({ title }, version) => [version, title]);
    const options = [["", "Start from…"], [drafts.DRAFT, "Your draft"], ...versions, ...Object.entries(EXAMPLES)];
    this.#menu.replaceChildren(...options.map(([value, name]) => h("option", { value }, name)));
  }

  #example(name: string): drafts.Opened {
    return { title: EXAMPLES[name as keyof typeof EXAMPLES], code: this.#examples[name] };
  }

  #open(sheet: ReturnType<typeof editor>, opened: drafts.Opened) {
    this.#opened = opened;
    drafts.remember(opened);
    sheet.load(opened.code);
    if (opened.link) this.#say(FROM_A_LINK, "caution");
  }

  #keep(code: string) {
    const isNew = this.#opened.version === undefined;
    this.#opened = drafts.edited(this.#opened, code);
    if (!isNew || this.#opened.version === drafts.DRAFT) return;
    this.#fillMenu();
    this.#say(`Your changes are kept in the menu as “${this.#opened.title}”, beside your draft.`);
  }

  async #choose() {
    const { value } = this.#menu;
    this.#menu.value = "";
    const sheet = await this.#editor;
    const opened = value in EXAMPLES ? this.#example(value) : drafts.stored(Number(value));
    if (!opened || !sheet) return this.#say("You have no draft yet.");
    this.#open(sheet, opened);
    this.#say("Press Run. What you wrote before is kept in the menu.");
  }

  async #run(race: boolean) {
    const sheet = await this.#editor;
    if (!sheet) return;
    if (this.python.state.is === "busy") await this.stop();
    const code = sheet.code();
    sheet.blame(0);
    this.#wishes.push({ race, link: race ? undefined : this.#opened.link?.run });
    this.#opened = { ...this.#opened, link: undefined };
    drafts.remember(this.#opened);
    this.#printed.hidden = true;
    this.#printed.textContent = "";
    this.#say(this.python.state.is === "ready" ? "Running…" : "It will run as soon as Python is ready.");
    this.python.send({ code });
  }

  async #share() {
    const link = `${location.href.split("#")[0]}#code=${await packed((await this.#editor)?.code() ?? "")}`;
    const copied = await navigator.clipboard?.writeText(link).then(
      () => true,
      () => false,
    );
    this.#say(copied ? "The link is copied. Whoever opens it sees the code before it runs." : link);
  }

  #say(text: string, kind = "") {
    setText(this.#said, text);
    this.#said.dataset.kind = kind;
  }

  async #blame({ line, cause }: Fault) {
    this.#say(line ? `Line ${line}: ${cause}` : cause, "bad");
    (await this.#editor)?.blame(line);
  }

  #receive(message: FromWorker) {
    if ("mistake" in message) this.#blame(message.mistake);
    else if ("printed" in message) {
      const lines = [...(this.#printed.textContent?.split("\n") ?? []), ...message.printed].filter(Boolean);
      this.#printed.hidden = false;
      this.#printed.textContent = lines.slice(-200).join("\n");
      this.#printed.scrollTop = this.#printed.scrollHeight;
    } else if ("ran" in message) {
      const wish = this.#wishes.shift();
      if ("cause" in message.ran) return void this.#blame(message.ran);
      if (!wish) return;
      const [name] = message.ran.names.slice(-1);
      this.#say(`${name} is ${wish.race ? "in the race" : "on the stage"}, and in the menus of Compare.`);
      this.stagehand.show(name, wish.race, wish.link);
    }
  }
}
