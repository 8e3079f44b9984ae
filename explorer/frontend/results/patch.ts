// Makes elements match a tree of results/tree.py. Those that stay keep their focus, their scroll and what is unfolded.
import type { Node as Tree } from "../messages.js";

const SVG = "http://www.w3.org/2000/svg";
// On a static site, a tree comes from where a stranger's code may have run. None of these can lead anywhere.
const HARMLESS =
  /^(b|bdi|button|caption|circle|details|div|figcaption|figure|h[1-4]|header|i|img|input|li|p|path|rect|section|small|span|strong|summary|svg|t(able|body|d|ext|h|head|itle|r)|[ou]l)$/;

export function patch(parent: Element, trees: (Tree | string)[]) {
  for (const [i, tree] of trees.entries()) {
    const old: ChildNode | undefined = parent.childNodes[i];
    const made = typeof tree === "string" ? text(old, tree) : element(old, tree, parent.namespaceURI);
    if (made !== old) old ? old.replaceWith(made) : parent.append(made);
  }
  while (parent.childNodes.length > trees.length) parent.lastChild?.remove();
}

const text = (old: ChildNode | undefined, words: string) =>
  old instanceof Text && old.data === words ? old : new Text(words);

function element(old: ChildNode | undefined, { tag, attributes, children }: Tree, space: string | null) {
  if (!HARMLESS.test(tag)) return new Text();
  const fits = old instanceof Element && old.localName === tag;
  const made = fits ? old : document.createElementNS(tag === "svg" ? SVG : space, tag);
  for (const name of made.getAttributeNames()) if (!(name in attributes) && name !== "open") made.removeAttribute(name);
  for (const [name, value] of Object.entries(attributes))
    if (made.getAttribute(name) !== value) made.setAttribute(name, value);
  if (made instanceof HTMLInputElement && !made.matches(":focus")) made.value = attributes.value;
  patch(made, children);
  return made;
}
