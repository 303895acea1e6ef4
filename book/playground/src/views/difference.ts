// The difference of two texts, as a unified diff. A sign starts each changed line, so that colour is
// not the only mark.

import { structuredPatch } from "diff";

/** The comparison runs on the page's own thread, so it gives up after this long. */
const TIME_LIMIT_MS = 300;

/** The lines that differ, with their context. It is `undefined` if there are too many to find. */
export function difference(first: string, second: string): string | undefined {
  const options = { context: 4, timeout: TIME_LIMIT_MS };
  const patch = structuredPatch("A", "B", first, second, undefined, undefined, options);
  const hunks = patch?.hunks.map(({ oldStart, newStart, lines }) => {
    const spaced = lines.map((line) => `${line[0]} ${line.slice(1)}`);
    return [`⋯ line ${oldStart} of A, line ${newStart} of B`, ...spaced].join("\n");
  });
  return hunks?.join("\n");
}

const LINE_CLASSES: Record<string, string> = {
  "-": "removed-line",
  "+": "added-line",
  "⋯": "hunk-line",
};

export function classifyDifferenceLine(line: string): string | undefined {
  return LINE_CLASSES[line.charAt(0)];
}
