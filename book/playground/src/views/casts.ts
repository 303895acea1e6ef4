// The cast view: for each cast that reads a buffer, which bytes feed which element of the result
// under each majorness. Beside that stands the IR, which shows whether a temporary is made.

import { EditorView } from "@codemirror/view";
import { type Cast, isRefusal, type Scalar } from "../compiler/answers";
import type { Compiler } from "../compiler/client";
import { badge, element, moveWithArrows, table, withCode } from "../dom";
import type { State } from "../state";
import { Listing } from "./listing";
import { type PictureRow, picture, ROW_BYTES, scalarTile } from "./picture";
import type { Spotlight, Subject } from "./spotlight";
import { AnswerArea, omission, remark, shaderOf, type View } from "./view";

/** To draw more than this would hold up the page. */
const MOST_CASTS = 40;

/** The captions of the two sides, in the order of an answer's pairs. */
const MAJORNESS_CAPTIONS = ["Column-major, `-Zpc`", "Row-major, `-Zpr`"];

/** A line of the IR that declares a variable in memory. A temporary would be one. */
const VARIABLE = / = var\b/;

const NO_CASTS =
  "No cast reads a matrix, an array or a struct from a buffer. Try `(float3x3)world` on a " +
  "`float4x4` of a `cbuffer`, or open the example “Elementwise casts”.";

export class CastView implements View {
  private readonly castArea = new AnswerArea();
  private readonly irArea = new AnswerArea();
  private readonly temporaries = element("p", { id: "temporaries" });
  private readonly ir = new Listing("IR", EditorView.lineWrapping);
  readonly root = element(
    "div",
    { class: "cast-view" },
    this.castArea.root,
    element("aside", {}, element("h3", { class: "bar" }, badge("A"), "IR"), this.irArea.root),
  );

  constructor(
    private readonly compiler: Compiler,
    private readonly spotlight: Spotlight,
  ) {}

  async update(state: State, signal: AbortSignal): Promise<void> {
    const shader = shaderOf(state, state.A);
    const [answer, ir] = await Promise.all([
      this.compiler.ask("casts", [shader], signal),
      this.compiler.ask("ir", [shader], signal),
    ]);

    const subjects: Subject[] = [];
    if (isRefusal(answer)) {
      this.castArea.refuse(answer);
    } else if (answer.casts.length === 0) {
      this.castArea.show(remark(...withCode(NO_CASTS)));
    } else {
      const sections = answer.casts.slice(0, MOST_CASTS).map((cast) => castSection(cast, subjects));
      this.castArea.show(...sections, ...omission(answer.casts, MOST_CASTS, "casts"));
    }
    // The second element is the first that a transposition moves.
    this.spotlight.setSubjects(subjects, subjects[1]);

    if (isRefusal(ir)) {
      this.irArea.refuse(ir);
    } else {
      this.showIr(ir.text);
    }
  }

  private showIr(text: string): void {
    const count = text.split("\n").filter((line) => VARIABLE.test(line)).length;
    const sentence =
      count === 0
        ? "✓ No temporary: the IR has no `var`, so every value stays out of memory."
        : `Variables in memory: ${count}, each marked \`var\`. An index chosen at run time needs one.`;
    this.temporaries.replaceChildren(...withCode(sentence));
    this.temporaries.classList.toggle("agrees", count === 0);
    this.irArea.show(this.temporaries, this.ir.root);
    this.ir.show(text, (line) => (VARIABLE.test(line) ? "variable-line" : undefined));
  }
}

/** Draws one cast, and adds a subject for each element of its result to `allSubjects`. */
function castSection(cast: Cast, allSubjects: Subject[]): HTMLElement {
  const rows = cast.elements.map(({ path, sources }, index) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, ordinal(index), path),
      element("td", {}, sources[0].path),
      ...sources.map(({ start, end }) => element("td", {}, `${start}–${end - 1}`)),
    ),
  );
  moveWithArrows(rows, ["ArrowUp", "ArrowDown"]);

  const subjects = rows.map((row, index) => ({
    key: `${cast.text}/${index}`,
    ranges: cast.ranges,
    elements: [row],
    inner: [],
  }));
  allSubjects.push(...subjects);

  const pictures = MAJORNESS_CAPTIONS.map((caption, side) =>
    picture(withCode(caption), operandRows(cast, side, subjects)),
  );
  return element(
    "section",
    { class: "card" },
    element(
      "h3",
      {},
      element("code", {}, cast.text),
      "makes a",
      element("code", {}, cast.resultType),
    ),
    element("div", { class: "pair" }, ...pictures),
    table(["Element", "Takes", "Bytes, `-Zpc`", "Bytes, `-Zpr`"], rows),
    ...(cast.unlisted > 0 ? [remark(`${cast.unlisted} more elements are not shown.`)] : []),
    remark(cast.conclusion),
  );
}

/** The operand's bytes under one majorness. A tile has the numbers of the elements that it feeds. */
function operandRows(cast: Cast, side: number, subjects: Subject[]): PictureRow[] {
  const scalars = (cast.operands[side] ?? []).toSorted((one, other) => one.start - other.start);
  const rows: PictureRow[] = [];
  for (const [index, scalar] of scalars.entries()) {
    // Bit-fields that share an integer share its tile.
    if (scalar.start === scalars[index - 1]?.start) {
      continue;
    }
    const offset = scalar.start - (scalar.start % ROW_BYTES);
    if (rows.at(-1)?.offset !== offset) {
      rows.push({ offset, tiles: [] });
    }
    rows.at(-1)?.tiles.push(operandTile(scalar, cast, side, subjects));
  }
  return rows;
}

function operandTile(scalar: Scalar, cast: Cast, side: number, subjects: Subject[]): HTMLElement {
  const fed = [...cast.elements.keys()].filter(
    (index) => cast.elements[index]?.sources[side]?.start === scalar.start,
  );
  const label = scalar.path.slice(scalar.path.lastIndexOf(".") + 1);
  const tile = scalarTile(label, scalar.end - scalar.start, fed[0] ?? 0);
  tile.title = scalar.path;
  // The first column of the grid has the row's offset.
  tile.style.gridColumnStart = String((scalar.start % ROW_BYTES) + 2);
  tile.classList.toggle("unused", fed.length === 0);
  for (const index of fed) {
    tile.append(ordinal(index));
    subjects[index]?.elements.push(tile);
  }
  return tile;
}

/** The number by which the pictures refer to an element of the result. */
function ordinal(index: number): HTMLElement {
  return element("b", { class: "ordinal" }, String(index + 1));
}
