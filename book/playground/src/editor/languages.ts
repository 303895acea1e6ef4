// Colours the tokens of HLSL and of the listings. The compiler colours the source's names later.

import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { clike } from "@codemirror/legacy-modes/mode/clike";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";
import { classHighlighter } from "@lezer/highlight";

const BLOCK_KEYWORDS = "cbuffer class do else enum for if namespace struct switch tbuffer while";

const OTHER_KEYWORDS = `break case centroid column_major const continue default discard export extern
  globallycoherent groupshared in inline inout interface linear nointerpolation noperspective operator
  out packoffset precise register return row_major sizeof snorm static template this typedef typename
  uniform unorm unsigned using volatile`;

const NUMERIC_TYPE =
  /^(void|(bool|half|double|(min\d\d)?(float|u?int)(\d\d_t)?)([1-4](x[1-4])?)?)$/;

function wordSet(words: string): Record<string, boolean> {
  return Object.fromEntries(words.split(/\s+/).map((word) => [word, true]));
}

export const hlsl = StreamLanguage.define(
  clike({
    name: "hlsl",
    keywords: wordSet(`${BLOCK_KEYWORDS} ${OTHER_KEYWORDS}`),
    blockKeywords: wordSet(BLOCK_KEYWORDS),
    types: (word: string) => NUMERIC_TYPE.test(word),
    atoms: wordSet("true false"),
    hooks: {
      "#": (stream: { eatWhile(pattern: RegExp): boolean }) => {
        stream.eatWhile(/\w/);
        return "meta";
      },
    },
  }),
);

/** One loose grammar for the IR, both assemblies, JSON, C and Rust. */
export const listing = StreamLanguage.define(
  simpleMode({
    start: [
      { regex: /\s*;.*/, sol: true, token: "comment" },
      { regex: /(\/\/|\s; ).*/, token: "comment" },
      { regex: /"(?:[^\\"]|\\.)*"(?=:)/, token: "propertyName" },
      { regex: /"(?:[^\\"]|\\.)*"/, token: "string" },
      { regex: /[%@!^][\w.$]+/, token: "labelName" },
      { regex: /#\w+/, token: "meta" },
      {
        regex: /(Op[A-Z]\w*|entry|fn|struct|typedef|pub|const|define|declare)\b/,
        token: "keyword",
      },
      { regex: /(call|load|store|var|if|else|loop|exit|return|ret|br)\b/, token: "keyword" },
      { regex: /(void|bool|half|double|float|u?int|[iuf]\d+)[\dx]*(_t)?\b/, token: "typeName" },
      { regex: /-?\d[\w.+-]*/, token: "number" },
      { regex: /[\w.]+/, token: null },
    ],
  }),
);

/** Gives each token a class such as `tok-keyword`, which the style sheet colours. */
export const tokenClasses = syntaxHighlighting(classHighlighter);
