// Files to and from the visitor: picked, dropped or pasted, and sent in pieces that fit a message.
import { grouped, h } from "./dom.js";

const PIECE = 1_500_000;

export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

const base64 = (blob) => new Promise((resolve, reject) => {
  const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result.split(";base64,")[1] ?? ""), onerror: reject });
  reader.readAsDataURL(blob);
});

export class Files {
  // `limits` gives the megabytes that a file and a saved run may have.
  constructor(send, say, limits) {
    Object.assign(this, { send, say, limits, queue: Promise.resolve() });
    this.input = h("input", { type: "file", multiple: "", hidden: "", onchange: () => this.take([...this.input.files], this.purpose) });
    this.element = h(".dropping", { hidden: "" }, this.input, h("p", {}, "Drop a table, a picture, a saved run or a model"));
  }

  pick(purpose = "open") {
    [this.purpose, this.input.value] = [purpose, ""];
    this.input.click();
  }

  listen(root, pastes, signal) {
    const carries = (event) => event.dataTransfer.types.includes("Files") && (event.preventDefault(), event.stopPropagation(), true);
    root.addEventListener("dragover", (event) => carries(event) && (this.element.hidden = false));
    root.addEventListener("dragleave", (event) => root.contains(event.relatedTarget) || (this.element.hidden = true));
    root.addEventListener("drop", (event) => carries(event) && ((this.element.hidden = true), this.take([...event.dataTransfer.files])));
    pastes.addEventListener("paste", (event) => {
      if (!root.checkVisibility() || event.composedPath()[0].matches?.("input:not([type=checkbox], [type=range]), textarea")) return;
      const [text, files] = [event.clipboardData.getData("text/plain"), [...event.clipboardData.files]];
      // A spreadsheet puts a picture of its cells beside their text.
      this.take(text && (/[\t\n]/.test(text) || !files.length) ? [new File([text], "Pasted table")] : files);
      event.preventDefault();
      event.stopPropagation();
    }, { signal });
  }

  take(files, purpose = "open") {
    const limit = (file) => this.limits()[Number(file.name.toLowerCase().endsWith(".randomswap"))];
    const big = files.find((file) => file.size > 1e6 * limit(file));
    if (big) this.say({ text: `${big.name}: it has more than the limit of ${grouped(limit(big))} MB.` });
    else if (files.length > 2) this.say({ text: "Open one file, or two: a table and its truth, or two frames." });
    else if (files.length) this.upload(files, purpose);
  }

  // Sends the files, and then a message about them.
  upload(files, name, value) {
    const work = async () => {
      for (const [file, content] of files.entries()) {
        for (let offset = 0; offset < Math.max(content.size, 1); offset += PIECE) {
          if (content.size > PIECE) this.say({ text: `Reading ${content.name}`, busy: true, share: offset / content.size });
          this.send("piece", { file, offset, name: content.name, data: await base64(content.slice(offset, offset + PIECE)) });
        }
      }
      this.send(name, value);
    };
    this.queue = this.queue.then(work).catch(() => this.say({ text: `${files[0].name} could not be read. Is it a folder?` }));
  }
}
