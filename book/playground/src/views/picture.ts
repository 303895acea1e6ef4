// Draws bytes as 16-byte rows of tiles, under a ruler. The layout view and the cast view share it.

import { type Child, element } from "../dom";

export const ROW_BYTES = 16;

/** The number of colours that the style sheet has for members. */
const COLOURS = 6;

const RULER = ["+0", "+4", "+8", "+12"];

/** Where a long label may wrap: before a member or a subscript, or between the words of a name. */
const LABEL_BREAK = /(?=\.[A-Za-z_]|\[)|(?<=,)|(?<=[a-z])(?=[A-Z])/;

export interface PictureRow {
  offset: number;
  tiles: HTMLElement[];
}

export function picture(caption: Child[], rows: PictureRow[]): HTMLElement {
  const marks = RULER.map((mark) => element("span", {}, mark));
  const made = element(
    "figure",
    { class: "picture" },
    element("figcaption", {}, ...caption),
    element("div", { class: "row ruler", "aria-hidden": "true" }, element("span"), ...marks),
  );
  for (const { offset, tiles } of rows) {
    const start = element("span", { class: "offset" }, String(offset));
    made.append(element("div", { class: "row" }, start, ...tiles));
  }
  return made;
}

/** A tile for the scalar that `label` names. */
export function scalarTile(label: string, bytes: number, colour: number): HTMLElement {
  const parts = label.split(LABEL_BREAK).map((part) => element("span", {}, part));
  return tile(`colour-${colour % COLOURS}`, bytes, parts);
}

export function paddingTile(label: string, bytes: number): HTMLElement {
  return tile("padding", bytes, [label || (bytes < 4 ? "pad" : "padding")]);
}

function tile(className: string, bytes: number, children: Child[]): HTMLElement {
  const made = element("div", { class: `tile ${className}` }, ...children);
  made.style.gridColumnEnd = `span ${bytes}`;
  return made;
}
