// Shows the Markdown of hover and completion. Only code and plain text come through: a link, an
// image or HTML is shown as it was written.

import { classHighlighter, highlightCode } from "@lezer/highlight";
import { Lexer, type MarkedToken, type Token } from "marked";
import { type Child, element } from "../dom";
import { hlsl } from "./languages";

export function renderMarkdown(markdown: string): HTMLElement {
  return element("div", { class: "description" }, ...renderAll(Lexer.lex(markdown)));
}

function renderAll(tokens: Token[]): Child[] {
  return (tokens as MarkedToken[]).flatMap(render);
}

function render(token: MarkedToken): Child | Child[] {
  switch (token.type) {
    case "code":
      return codeBlock(token.text);
    case "codespan":
      return element("code", {}, token.text);
    case "paragraph":
      return element("p", {}, ...renderAll(token.tokens));
    case "list":
      return token.items.map((item) => element("p", {}, ...renderAll(item.tokens)));
    case "text":
      return token.tokens ? renderAll(token.tokens) : token.text;
    case "escape":
      return token.text;
    case "br":
      return element("br");
    case "space":
      return [];
    default:
      return token.raw;
  }
}

function codeBlock(code: string): HTMLElement {
  const block = element("pre");
  highlightCode(
    code,
    hlsl.parser.parse(code),
    classHighlighter,
    (text, classes) => block.append(element("span", { class: classes }, text)),
    () => block.append("\n"),
  );
  return block;
}
