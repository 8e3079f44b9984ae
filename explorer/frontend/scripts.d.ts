// Members of the JavaScript classes that TypeScript cannot find by itself.
import "./charts/chart.js";
import type { Odds } from "./stage/odds.js";

declare module "./charts/chart.js" {
  interface Chart {
    name: string;
    element: HTMLElement;
  }
}
declare module "./common/dialog.js" {
  interface Dialog {
    heading: HTMLElement;
    status: HTMLElement;
  }
}
declare module "./common/form.js" {
  interface Form {
    element: HTMLElement;
  }
}
declare module "./stage/hand.js" {
  interface Hand {
    element: HTMLElement;
    odds: Odds;
    placing?: boolean;
  }
}
