// A layer of marked ranges in the editor, which moves with the text until it is set again.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { SourceRange } from "../compiler/answers";

export interface Mark {
  range: SourceRange;
  className: string;
}

export class MarkLayer {
  private readonly replace = StateEffect.define<DecorationSet>();

  readonly extension = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (marks, transaction) => {
      const replacement = transaction.effects.findLast((effect) => effect.is(this.replace));
      return replacement ? replacement.value : marks.map(transaction.changes);
    },
    provide: (field) => EditorView.decorations.from(field),
  });

  set(view: EditorView, marks: Mark[]): void {
    const decorations = marks
      .filter(({ range }) => range.from < range.to)
      .map(({ range, className }) =>
        Decoration.mark({ class: className }).range(range.from, range.to),
      );
    view.dispatch({ effects: this.replace.of(Decoration.set(decorations, true)) });
  }
}
