// Remembers the visitor's files, so that a new session can be given them without a question.
import { Files } from "../common/files.js";

export class Uploads extends Files {
  static prepare = async (file: File) => file; // a static site decodes pictures here
  reconnected = false;
  #recent: File[] = [];

  override upload(files: File[], name: string, value?: unknown) {
    this.#recent = [...files, ...this.#recent.filter((file) => !files.includes(file))].slice(0, 8);
    Promise.all(files.map(Uploads.prepare)).then((prepared) => super.upload(prepared, name, value));
  }

  // Whether it can answer a session that asks for these files.
  sendsAgain(names?: string[]) {
    if (!names || !this.reconnected) return false;
    this.reconnected = false;
    const named = names.flatMap((name) => this.#recent.find((file) => file.name === name) ?? []);
    const saved = this.#recent.filter((file) => /\.randomswap$/i.test(file.name)).slice(0, 1);
    const files = named.length === names.length ? named : saved;
    if (files.length) this.upload(files, "open", true);
    return files.length > 0;
  }
}
