// A saved model, and the clusters that it gives to new rows: see session/assigning.py.
import { Dialog } from "../common/dialog.js";
import { h, setText } from "../common/dom.js";
import type { Channel } from "../connection/connection.js";
import type { AssignedCluster, Assignment } from "../messages.js";

function sizesTable(clusters: AssignedCluster[]) {
  const headings = ["Cluster", "Rows", "Share"].map((name) => h("th", { scope: "col" }, name));
  const rows = clusters.map(({ name, rows, share }, j) =>
    h("tr", {}, h("th", { scope: "row" }, `${j} `, h("b", {}, name)), h("td", {}, rows), h("td", {}, share)),
  );
  return h(".sizes", { tabindex: 0 }, h("table", {}, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, rows)));
}

export class ModelDialog extends Dialog {
  #body: HTMLElement;

  constructor(
    readonly channel: Channel,
    readonly pickRows: () => void,
  ) {
    const body = h(".body");
    super("model", "Assign new rows", body);
    this.#body = body;
    this.element.addEventListener("close", () => this.element.open || channel.send({ type: "CloseModel" }));
  }

  show({ title, about, summary = "", clusters = [], notes = [] }: Assignment) {
    setText(this.heading, `Assign new rows by ${title}`);
    const parts: HTMLElement[] = [h("p", {}, about)];
    if (summary) {
      const download = () => this.channel.send({ type: "AssignedRowsWanted" });
      const remarks = notes.map((note) => h("li", {}, note));
      parts.push(
        h("p.summary", { "data-value": "assigned" }, summary),
        sizesTable(clusters),
        h("ul", {}, remarks),
        h(
          "footer",
          {},
          h("button", { onclick: this.pickRows }, "Open other rows"),
          h("button.primary", { onclick: download }, "Download the rows with their clusters"),
        ),
      );
    } else {
      const open = h("button.primary", { onclick: this.pickRows }, "Open the new rows");
      parts.push(h("footer", {}, h("span.note", {}, "You can also drop a table here."), open));
    }
    this.#body.replaceChildren(...parts);
    this.open();
  }

  close() {
    (this.element as HTMLDialogElement).close();
  }
}
