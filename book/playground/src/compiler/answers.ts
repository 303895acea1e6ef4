// The questions that the page can ask the compiler, and the form of each answer. The Rust module
// `hlslc::playground` writes these answers, and must be changed with them.

import type { State, Target } from "../state";

export interface Shader {
  source: string;
  /** The command's flags, one word each. */
  flags: string[];
}

export interface Questions {
  profiles(): string[];
  check(shader: Shader): Answer<Check>;
  hover(shader: Shader, position: number): Answer<Hover | null>;
  complete(shader: Shader, position: number): Answer<Completions>;
  /** The buffers under the shader's own flags, and under `otherFlags`. */
  layouts(shader: Shader, otherFlags: string[]): Answer<{ buffers: BufferLayout[] }>;
  casts(shader: Shader): Answer<{ casts: Cast[] }>;
  hostStructs(shader: Shader, language: State["hostLanguage"]): Answer<{ text: string }>;
  ir(shader: Shader): Answer<{ text: string }>;
  compile(shader: Shader): Answer<Compiled>;
}

/** Why a question has no answer: the errors as text, or what stopped the compiler. */
export interface Refusal {
  refusal: string;
}

export type Answer<Value> = Value | Refusal;

export function isRefusal(answer: unknown): answer is Refusal {
  return typeof answer === "object" && answer !== null && "refusal" in answer;
}

/** A part of the source, in the editor's positions. */
export interface SourceRange {
  from: number;
  to: number;
}

export interface Check {
  diagnostics: Diagnostic[];
  names: SourceName[];
}

export interface Diagnostic {
  isError: boolean;
  code: string | null;
  message: string;
  /** The label, the notes and the help. */
  remarks: string[];
  range: SourceRange | null;
  fix: { range: SourceRange; replacement: string } | null;
}

/** A name with its `ide::SymbolKind`, or a skipped line with the kind `Inactive`. */
export interface SourceName {
  range: SourceRange;
  kind: string;
}

export interface Hover {
  range: SourceRange;
  markdown: string;
}

export interface Completions {
  range: SourceRange;
  /** The likeliest come first. */
  items: { label: string; kind: string; detail: string; markdown: string }[];
}

export interface Compiled {
  binary: Uint8Array<ArrayBuffer>;
  target: Target;
  listing: string;
  reflection: string;
}

/** One buffer under both configurations. */
export interface BufferLayout {
  title: string;
  members: Member[];
  /** For each configuration, a picture of each buffer that holds these members there. */
  pictures: [Picture[], Picture[]];
}

export interface Member {
  /** The member's path without its subscripts, by which tiles refer to it. */
  key: string;
  name: string;
  /** The number of structs that enclose the member. */
  depth: number;
  type: string;
  /** Whether the two configurations read the member from different bytes. */
  differs: boolean;
  /** The member's name, in its declaration and wherever it is used. */
  ranges: SourceRange[];
  /** Where each configuration puts the member, if it has it. */
  placements: [Placement | null, Placement | null];
}

export interface Placement {
  offset: number;
  size: number;
  arrayStrides: number[];
  /** Whether a matrix is stored by rows or by columns, and the distance between those. */
  matrix: { vector: "row" | "column"; stride: number } | null;
  /** Whether the rules forbid the member's explicit offset. */
  isRefused: boolean;
  /** The sentences that say why the member lies there. */
  rule: string[];
}

export interface Picture {
  title: string;
  size: number;
  /** Whether the picture is of one element of a structured buffer. */
  isPerElement: boolean;
  rows: { offset: number; tiles: Tile[] }[];
}

/** A box in a 16-byte row. */
export interface Tile {
  bytes: number;
  /** The scalar's path. It ends in `*` if the scalar has moved. */
  label: string;
  /** Padding has no owner. Bit-fields that share an integer give it several keys. */
  owner: { keys: string[]; colour: number; hasMoved: boolean } | null;
}

/** A cast that reads a buffer. In each pair, `-Zpc` comes before `-Zpr`. */
export interface Cast {
  text: string;
  ranges: SourceRange[];
  resultType: string;
  /** The first elements of the result, each with the scalar that it takes. */
  elements: { path: string; sources: [Scalar, Scalar] }[];
  /** The number of elements after those. */
  unlisted: number;
  /** The scalars of the operand, whether the cast takes them or not. */
  operands: [Scalar[], Scalar[]];
  conclusion: string;
}

/** A scalar in a buffer, and its bytes. The end is exclusive. */
export interface Scalar {
  path: string;
  start: number;
  end: number;
}
