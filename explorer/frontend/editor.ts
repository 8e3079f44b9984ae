// CodeMirror for Python. A bundle of its own, which a static site loads when "Write your own" is opened.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { bracketMatching, HighlightStyle, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";

const blame = StateEffect.define<number | null>(); // where the line begins
const blamed = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, docChanged }) {
    const start = effects.find((effect) => effect.is(blame))?.value;
    if (start === undefined) return docChanged ? Decoration.none : marks;
    return start === null ? Decoration.none : Decoration.set(Decoration.line({ class: "wrong" }).range(start));
  },
  provide: (field) => EditorView.decorations.from(field),
});

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.meta], color: "var(--series-0)" },
  { tag: tags.string, color: "var(--series-2)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--series-1)" },
  { tag: tags.comment, color: "var(--muted)" },
  { tag: tags.function(tags.definition(tags.variableName)), fontWeight: "700" },
]);

export function editor(parent: Element, edited: (code: string) => void, run: () => void) {
  const running = () => {
    run();
    return true;
  };
  const extensions = [
    [lineNumbers(), history(), highlightSpecialChars(), bracketMatching(), EditorView.lineWrapping, blamed],
    [python(), indentUnit.of("    "), indentOnInput(), syntaxHighlighting(colours)],
    keymap.of([{ key: "Mod-Enter", run: running }, ...defaultKeymap, ...historyKeymap, indentWithTab]),
    EditorView.contentAttributes.of({ "aria-label": "Your code", tabindex: "0" }),
    EditorView.updateListener.of(({ docChanged, state }) => docChanged && edited(state.doc.toString())),
  ];
  const view = new EditorView({ parent, extensions });
  return {
    code: () => view.state.doc.toString(),
    load: (doc: string) => view.setState(EditorState.create({ doc, extensions })), // so Undo leads to no other code
    blame(line: number) {
      const start = line >= 1 && line <= view.state.doc.lines ? view.state.doc.line(line).from : null;
      view.dispatch({ effects: [blame.of(start), ...(start === null ? [] : [EditorView.scrollIntoView(start)])] });
    },
  };
}
