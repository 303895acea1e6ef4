// The editor of the source: CodeMirror, with the marks that the compiler's answers put in it.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { lintKeymap, type Diagnostic as Squiggle, setDiagnostics } from "@codemirror/lint";
import { type Extension, StateEffect } from "@codemirror/state";
import {
  activateHover,
  EditorView,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  type ViewUpdate,
} from "@codemirror/view";
import type { Diagnostic, SourceName, SourceRange } from "../compiler/answers";
import { hlsl, tokenClasses } from "./languages";
import { MarkLayer } from "./marks";

export interface EditorEvents {
  onEdit(source: string): void;
  /** The pointer or the cursor has moved to `position`, which is in `line`. */
  onPoint(position: number, line: SourceRange): void;
}

export class Editor {
  private readonly view: EditorView;
  private readonly names = new MarkLayer();
  private readonly lights = new MarkLayer();

  constructor(
    parent: HTMLElement,
    source: string,
    private readonly events: EditorEvents,
  ) {
    this.view = new EditorView({
      parent,
      doc: source,
      extensions: [
        hlsl,
        tokenClasses,
        this.names.extension,
        this.lights.extension,
        EditorView.lineWrapping,
        lineNumbers(),
        highlightActiveLineGutter(),
        highlightSpecialChars(),
        history(),
        indentUnit.of("    "),
        indentOnInput(),
        bracketMatching(),
        closeBrackets(),
        // Tab is left to the browser, so that the keyboard is never trapped in the editor.
        keymap.of([
          { key: "F1", run: showHover, preventDefault: true },
          ...closeBracketsKeymap,
          ...defaultKeymap,
          ...historyKeymap,
          ...lintKeymap,
        ]),
        EditorView.contentAttributes.of({ "aria-label": "HLSL source" }),
        EditorView.updateListener.of((update) => this.onUpdate(update)),
        EditorView.domEventHandlers({ mousemove: (event) => this.onMouseMove(event) }),
      ],
    });
  }

  /** The text, with `\n` at the end of each line, whatever it was given. */
  get source(): string {
    return this.view.state.doc.toString();
  }

  /** Replaces the whole text, in a step that can be undone. */
  replaceSource(source: string): void {
    this.view.dispatch({
      changes: { from: 0, to: this.view.state.doc.length, insert: source },
      selection: { anchor: 0 },
      annotations: isolateHistory.of("full"),
      scrollIntoView: true,
    });
  }

  extend(extension: Extension): void {
    this.view.dispatch({ effects: StateEffect.appendConfig.of(extension) });
  }

  showDiagnostics(diagnostics: Diagnostic[]): void {
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics.flatMap(squiggle)));
  }

  colourNames(names: SourceName[]): void {
    const marks = names.map(({ range, kind }) => ({ range, className: `name-${kind}` }));
    this.names.set(this.view, marks);
  }

  light(ranges: SourceRange[]): void {
    const marks = ranges.map((range) => ({ range, className: "lit" }));
    this.lights.set(this.view, marks);
  }

  /** The line and the column of a position, such as `12:5`. */
  describePosition(position: number): string {
    const line = this.view.state.doc.lineAt(position);
    return `${line.number}:${position - line.from + 1}`;
  }

  goTo(position: number): void {
    const anchor = Math.min(position, this.view.state.doc.length);
    this.view.dispatch({ selection: { anchor }, scrollIntoView: true });
    this.view.focus();
  }

  private onUpdate(update: ViewUpdate): void {
    if (update.docChanged) {
      this.events.onEdit(this.source);
    } else if (update.selectionSet) {
      this.point(update.state.selection.main.head);
    }
  }

  private onMouseMove(event: MouseEvent): void {
    const position = this.view.posAtCoords({ x: event.clientX, y: event.clientY });
    if (position !== null) {
      this.point(position);
    }
  }

  private point(position: number): void {
    this.events.onPoint(position, this.view.state.doc.lineAt(position));
  }
}

function showHover(view: EditorView): boolean {
  activateHover(view, view.state.selection.main.head, 1, {
    until: (transaction) => transaction.selection !== undefined || transaction.docChanged,
  });
  return true;
}

/** The underline of a diagnostic, if it has a place in the source. */
function squiggle({ range, isError, message, remarks, fix }: Diagnostic): Squiggle[] {
  if (!range) {
    return [];
  }
  const made: Squiggle = {
    ...range,
    severity: isError ? "error" : "warning",
    message: [message, ...remarks].join("\n"),
  };
  if (fix) {
    // The text may have moved since the check, and the fix moves with its diagnostic.
    const apply = (view: EditorView, from: number) => {
      const shift = from - range.from;
      const replaced = { from: fix.range.from + shift, to: fix.range.to + shift };
      view.dispatch({ changes: { ...replaced, insert: fix.replacement } });
    };
    made.actions = [{ name: "Fix", apply }];
  }
  return [made];
}
