// Hover and completion in the editor. The answers are those of the language server.

import {
  autocompletion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";
import { isRefusal } from "../compiler/answers";
import type { Compiler } from "../compiler/client";
import { renderMarkdown } from "./markdown";

/** The end of the text before the cursor, where completion opens by itself. */
const TRIGGER = /(\b[A-Za-z_]\w*|[.#]|::)$/;

/** CodeMirror's icon for each kind of name. Any other kind gets that of a variable. */
const ICONS: Record<string, string> = {
  Attribute: "keyword",
  BuiltinType: "type",
  Enum: "enum",
  Enumerator: "constant",
  Field: "property",
  Function: "function",
  Intrinsic: "function",
  Keyword: "keyword",
  Macro: "constant",
  Method: "method",
  Namespace: "namespace",
  Semantic: "constant",
  Struct: "class",
  Swizzle: "property",
  TypeAlias: "type",
};

/** `currentFlags` gives the flags under which the source is to be read. */
export function assistance(compiler: Compiler, currentFlags: () => string[]): Extension {
  async function hover(view: EditorView, position: number): Promise<Tooltip | null> {
    const shader = { source: view.state.doc.toString(), flags: currentFlags() };
    const answer = await compiler.ask("hover", [shader, position]);
    if (answer === null || isRefusal(answer)) {
      return null;
    }
    return {
      pos: answer.range.from,
      end: answer.range.to,
      create: () => ({ dom: renderMarkdown(answer.markdown) }),
    };
  }

  async function complete(context: CompletionContext): Promise<CompletionResult | null> {
    if (!context.explicit && !context.matchBefore(TRIGGER)) {
      return null;
    }
    const shader = { source: context.state.doc.toString(), flags: currentFlags() };
    const answer = await compiler.ask("complete", [shader, context.pos]);
    if (isRefusal(answer) || answer.items.length === 0) {
      return null;
    }
    const options = answer.items.map((item, index) => ({
      label: item.label,
      type: ICONS[item.kind] ?? "variable",
      detail: item.detail,
      info: item.markdown === "" ? undefined : () => renderMarkdown(item.markdown),
      // Among items that match equally well, the compiler's order decides.
      boost: -index / answer.items.length,
    }));
    return { from: answer.range.from, options, validFor: /^\w*$/ };
  }

  return [hoverTooltip(hover, { hideOnChange: true }), autocompletion({ override: [complete] })];
}
