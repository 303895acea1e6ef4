// A read-only text with colours, such as an assembly listing. Only the lines in sight are drawn.

import { EditorState, type Extension, RangeSetBuilder } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { element } from "../dom";
import { listing, tokenClasses } from "../editor/languages";

/** Chooses the class of a whole line from its text, if it needs one. */
export type LineClassifier = (line: string) => string | undefined;

export class Listing {
  readonly root = element("div", { class: "listing" });
  private readonly view: EditorView;
  private classify: LineClassifier | undefined;

  constructor(label: string, ...extensions: Extension[]) {
    this.view = new EditorView({
      parent: this.root,
      extensions: [
        extensions,
        listing,
        tokenClasses,
        EditorState.readOnly.of(true),
        EditorView.contentAttributes.of({ "aria-label": label, inputmode: "none" }),
        EditorView.decorations.of((view) => this.lineClasses(view)),
      ],
    });
  }

  show(text: string, classify?: LineClassifier): void {
    this.classify = classify;
    const { scrollTop } = this.view.scrollDOM;
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: text } });
    this.view.scrollDOM.scrollTop = scrollTop;
  }

  private lineClasses({ state, viewport }: EditorView): DecorationSet {
    const classes = new RangeSetBuilder<Decoration>();
    const last = state.doc.lineAt(viewport.to).number;
    for (let number = state.doc.lineAt(viewport.from).number; number <= last; number++) {
      const line = state.doc.line(number);
      const className = this.classify?.(line.text);
      if (className) {
        classes.add(line.from, line.from, Decoration.line({ class: className }));
      }
    }
    return classes.finish();
  }
}
