// Taking a run away: see takeaway.py.
import { Dialog } from "./dialog.js";
import { h, setText } from "./dom.js";
import { save } from "./files.js";
import { Studio } from "./studio.js";

const LONG_LINK = 4000; // characters that mail and chat programs can be trusted with

export class Share extends Dialog {
  constructor(send, stage, files, embedded) {
    const take = (what, name) => h("button", { onclick: () => send("take", what) }, name);
    const row = (title, note, ...controls) => h(".offer", {}, h("p", {}, h("b", {}, title), h("span.note", {}, note)), h(".group", {}, controls));
    const ends = ["From", "To"].map((name) => h("input", { type: "number", min: 0, "aria-label": name }));
    const film = h("button", { onclick: () => (this.say({ text: "Making the GIF", busy: true }), send("film", ends.map((end) => end.valueAsNumber || 0))) }, "GIF");
    const address = h("input.address", { type: "text", readonly: "", hidden: "", "aria-label": "Link", onfocus: () => address.select() });
    const [image, noun, nouns] = [take("image", "Quantised image"), h("span"), h("span")];
    const rounds = h("input", { type: "number", min: 0, "aria-label": "Rounds in the page" });
    super("share", "Save or share",
      row("Come back to this step", embedded ? "A saved run holds your data too." : "A saved run also holds your own data; a link does not.",
        !embedded && take("link", "Copy link"), take("run", "Save run")),
      address,
      row("This step", "Labels come with your own rows and columns.", take("labels", "Labels"), take("centroids", "Centroids"), take("stage", "PNG"), image),
      row("The run", "Each round so far, or lines that repeat it.", take("history", "History"), take("python", "Python")),
      row("For slides and course pages", "One file that plays without a server.", h("span", {}, "First"), rounds, nouns,
        h("button", { onclick: () => send("page", rounds.valueAsNumber || 0) }, "Web page")),
      row("A stretch of it", "Of a long one, the rounds that matter.", noun, ends[0], "to", ends[1], film),
    );
    Object.assign(this, { send, stage, files, ends, address, image, noun, nouns, rounds });
  }

  offer({ place, length, noun }, hasImage) {
    this.send("pause");
    const round = Math.min(Math.ceil(place), length - 1);
    [this.ends[0].value, this.ends[1].value] = [0, round || Math.min(20, length - 1)];
    [this.image.hidden, this.address.hidden] = [!hasImage, true];
    setText(this.noun, noun);
    setText(this.nouns, this.stage.cast.rounds);
    this.rounds.value = Math.min(length - 1, 300);
    this.open();
  }

  async show({ link, download, film }) {
    if (link) this.copy(link);
    if (download) {
      save(download.name, download.content ?? (await new Studio(this.stage, 2).shoot(this.stage.frame)));
      this.say({ text: `Downloaded ${download.name}.`, good: true });
    }
    if (film) this.film(film);
  }

  async copy({ text, own }) {
    Object.assign(this.address, { value: `${location.href.split("#")[0]}#run=${text}`, hidden: false }).focus();
    const copied = await navigator.clipboard?.writeText(this.address.value).then(() => true, () => false);
    const caveat = own ? " Whoever opens it is asked for your file." : text.length > LONG_LINK ? " It is long enough for some programs to cut it; a saved run is safer." : "";
    this.say({ text: (copied ? "The link is copied." : "Copy the link from its box.") + caveat, good: true });
  }

  async film(frames) {
    const [studio, shots, times] = [new Studio(this.stage, 1), [], []];
    for (const [i, frame] of frames.entries()) {
      this.say({ text: `Painting step ${i + 1} of ${frames.length}`, busy: true });
      const moves = i && JSON.stringify(frame.partition.centroids) !== JSON.stringify(frames[i - 1].partition.centroids);
      for (const share of moves ? [0.25, 0.5, 0.75, 1] : [1]) {
        shots.push(await studio.shoot(frame, share));
        times.push(share < 1 ? 60 : i === frames.length - 1 ? 2500 : frame.verdict || !i ? 1200 : 550);
      }
    }
    this.files.upload(shots, "gif", times);
  }
}
