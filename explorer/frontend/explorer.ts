// What Panel's component runs: the page, or in a notebook one view.
import { h } from "./common/dom.js";
import { Slot, whenConnected } from "./common/view.js";
import { Connection } from "./connection/connection.js";
import { attach, handedOver, type Model, stayConnected } from "./connection/panel.js";
import { explore } from "./explore/explore.js";
import { page } from "./page/page.js";
import { race } from "./race/race.js";

// For the tests.
export { decode } from "./connection/decode.js";
export { Player } from "./player/player.js";
export { SPEEDS } from "./player/speeds.js";
export { css, palette } from "./stage/palette.js";
export { voronoi } from "./stage/voronoi.js";

function inNotebook(connection: Connection, model: Model) {
  const life = new AbortController();
  const slot = new Slot(connection, model.race ? "race" : "explore", model.race ? race : explore, {
    embedded: true,
    signal: life.signal,
  });
  const greet = () => {
    if (slot.answered || life.signal.aborted) return;
    slot.open({}, true);
    setTimeout(greet, 3000); // a notebook's channel may not be open yet
  };
  attach(connection, model);
  model.on("remove", () => life.abort());
  whenConnected(slot.element, life.signal, greet);
  return slot.element;
}

export function render({ model }: { model: Model }) {
  const connection = new Connection();
  if (model.embedded) return inNotebook(connection, model);
  if (handedOver(model)) return h("div");
  // Such a link would put its reader into the session of whoever made it.
  if ([...new URLSearchParams(location.search).keys()].some((key) => key.startsWith("bokeh-"))) {
    location.replace(location.pathname + location.hash);
    return h("div");
  }
  const { element, begin, connected } = page(connection);
  stayConnected(connection, model, connected);
  whenConnected(element, new AbortController().signal, begin);
  return element;
}
