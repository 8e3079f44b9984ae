// Says that the server is out of reach, and whether something that the visitor did was lost with it.
import { CROSS, h, icon, setText } from "../common/dom.js";

export class LostConnection {
  #isConnected = true;
  #hasDropped = false;
  #text = h("span");
  #dismiss = h("button", { "aria-label": "Dismiss", onclick: () => this.#forget() }, icon(CROSS));
  readonly element = h(".lost", { role: "alert", hidden: true }, this.#text, this.#dismiss);

  connected(is: boolean) {
    this.#isConnected = is;
    this.#show();
  }

  dropped() {
    this.#hasDropped = true;
    this.#show();
  }

  #forget() {
    this.#hasDropped = false;
    this.#show();
  }

  #show() {
    let text = "The connection to the server is lost. Trying again…";
    if (this.#isConnected)
      text = "The connection is back. What you did without it was not done, so please do it again.";
    else if (this.#hasDropped) text = "The connection to the server is lost, so that was not done. Trying again…";
    setText(this.#text, text);
    this.#dismiss.hidden = !this.#isConnected;
    this.element.hidden = this.#isConnected && !this.#hasDropped;
  }
}
