// Taking a run away: see session/downloads.py.
import { Dialog } from "../common/dialog.js";
import { h, setText } from "../common/dom.js";
import { save } from "../common/files.js";
import type { Said } from "../common/notice.js";
import type { Channel } from "../connection/connection.js";
import type { FileWanted, Link, Reply, Request } from "../messages.js";
import { unbatch, type WholeFrame } from "../player/recording.js";
import { Gif } from "./gif.js";
import type { RunScreen } from "./screen.js";
import { Studio } from "./studio.js";

const LONG_LINK = 4000; // characters that mail and chat programs can be trusted with

export class Share extends Dialog {
  #address = h("input.address", {
    type: "text",
    readOnly: true,
    "aria-label": "Link",
    onfocus: () => this.#address.select(),
  });
  #numbers = ["From", "To", "Rounds in the page"].map((name) =>
    h("input", { type: "number", min: 0, "aria-label": name }),
  );
  #nouns = [h("span"), h("span")];
  #image: HTMLElement;
  #cancel = h("button.cancel", { hidden: true, onclick: () => this.#stop() }, "Cancel");
  #making?: { id: number }; // the request for the file that is under way
  #usualRounds = 0;

  constructor(
    readonly channel: Channel,
    readonly screen: RunScreen,
    embedded: boolean,
  ) {
    super("share", "Save or share");
    const [from, to, rounds] = this.#numbers;
    const [noun, nouns] = this.#nouns;
    const typed = (input: HTMLInputElement) => input.valueAsNumber || 0;
    const button = (name: string, request: () => Request) =>
      h("button", { onclick: () => this.#make(request()) }, name);
    const take = (what: FileWanted["what"], name: string) => button(name, () => ({ type: "FileWanted", what }));
    const row = (title: string, note: string, ...controls: unknown[]) =>
      h(".offer", {}, h("p", {}, h("b", {}, title), h("span.note", {}, note)), h(".group", {}, controls));
    const film = button("GIF", () => ({ type: "FilmWanted", first: typed(from), last: typed(to) }));
    const link = !embedded && button("Copy link", () => ({ type: "LinkWanted" }));
    const holds = embedded
      ? "A saved run holds your data too."
      : "A saved run also holds your own data; a link does not.";
    const page = button("Web page", () => ({
      type: "PageWanted",
      last: typed(rounds),
      fit: typed(rounds) === this.#usualRounds,
    }));
    const steps = [take("labels", "Labels"), take("centroids", "Centroids"), take("stage", "PNG")];
    this.#image = take("image", "Quantised image");
    this.status.before(
      row("Come back to this step", holds, link, take("run", "Save run")),
      this.#address,
      row("This step", "Labels come with your own rows and columns.", steps, this.#image),
      row(
        "The run",
        "Each round so far, or lines that repeat it.",
        take("history", "History"),
        take("python", "Python"),
      ),
      row(
        "For slides and course pages",
        "One file that plays without a server.",
        h("span", {}, "First"),
        rounds,
        nouns,
        page,
      ),
      row("A stretch of it", "Of a long one, the rounds that matter.", noun, from, "to", to, film),
    );
    this.status.after(this.#cancel);
    this.element.addEventListener("close", () => this.#stop());
  }

  // One file at a time, so that a double click makes one.
  #make(request: Request) {
    if (this.#making) return;
    this.channel.send(request);
    this.#making = { id: this.channel.latest };
    this.say({ text: "Making it", busy: true });
  }

  #stop() {
    if (this.#making) this.channel.send({ type: "Cancel", id: this.#making.id });
    this.say(null);
  }

  // Whether a notice answers an earlier request than that for the file under way, as a late answer to Cancel does.
  outdates(cause: number) {
    return cause < (this.#making?.id ?? 0);
  }

  override say(said: Said | null) {
    super.say(said);
    if (!said?.busy) this.#making = undefined;
    else if (this.#making && said.cause) this.#making.id = said.cause;
    this.#cancel.hidden = !this.#making;
  }

  offer() {
    const { stage, controls } = this.screen;
    if (!stage.run) return;
    controls.player.command("pause");
    const { place, length } = controls.state;
    const ends = [0, Math.ceil(place) || 20, 300].map((round) => Math.min(round, length - 1));
    for (const [i, input] of this.#numbers.entries()) input.valueAsNumber = ends[i];
    this.#usualRounds = ends[2];
    this.#image.hidden = !stage.scene.original;
    this.#address.hidden = true;
    setText(this.#nouns[0], stage.run.round);
    setText(this.#nouns[1], stage.run.rounds);
    this.open();
  }

  async receive(reply: Reply, cause: number) {
    if (reply.type === "Link") this.#copy(reply);
    if (reply.type === "Film" && cause === this.#making?.id) this.#film(unbatch(reply.frames), reply.name);
    if (reply.type !== "Download") return;
    const [frame] = this.screen.controls.player.frames ?? [];
    const still = () => new Promise((done) => new Studio(this.screen.stage, 2).shoot(frame).toBlob(done));
    save(reply.name, reply.content ?? (await still()));
    this.say({ text: `Downloaded ${reply.name}. ${reply.note ?? ""}`.trim(), good: true });
  }

  async #copy({ text, own }: Link) {
    Object.assign(this.#address, { value: `${location.href.split("#")[0]}#run=${text}`, hidden: false }).focus();
    const copied = await navigator.clipboard?.writeText(this.#address.value).then(
      () => true,
      () => false,
    );
    const long = text.length > LONG_LINK ? " It is long enough for some programs to cut it; a saved run is safer." : "";
    const caveat = own ? " Whoever opens it is asked for your file." : long;
    this.say({ text: (copied ? "The link is copied." : "Copy the link from its box.") + caveat, good: true });
  }

  async #film(frames: WholeFrame[], name: string) {
    const [studio, sampler] = [0, 1].map(() => new Studio(this.screen.stage, 1));
    const gif = new Gif(
      frames.filter((_, i) => i % Math.ceil(frames.length / 6) === 0).map((one) => sampler.shoot(one)),
    );
    const places = frames.map(({ picture }) => picture.partition.centroids.join());
    const making = this.#making;
    for (const [i, frame] of frames.entries()) {
      if (making !== this.#making) return;
      this.say({ text: `Painting step ${i + 1} of ${frames.length}`, busy: true });
      for (const share of i && places[i] !== places[i - 1] ? [0.25, 0.5, 0.75, 1] : [1]) {
        const rest = i === frames.length - 1 ? 2500 : frame.marks.verdict || !i ? 1200 : 550;
        gif.add(studio.shoot(frame, share), share < 1 ? 60 : rest);
        await new Promise((done) => setTimeout(done)); // for Cancel
      }
    }
    if (making !== this.#making) return;
    save(name, gif.finished());
    this.say({ text: `Downloaded ${name}.`, good: true });
  }
}
