// Lights up one thing in all the places that show it: the source, a table and the pictures.
//
// A view lists its *subjects*, such as the members of the buffers. Pointing at a subject anywhere,
// with the mouse, the cursor or the focus, lights it. It stays lit until another is pointed at.

import type { SourceRange } from "../compiler/answers";

export interface Subject {
  /** Identifies the subject from one edit to the next. */
  key: string;
  ranges: SourceRange[];
  /** The subject's row of a table, and its tiles. */
  elements: HTMLElement[];
  /** What lights up with the subject but belongs to others: the tiles of a struct's members. */
  inner: HTMLElement[];
  /** Is called when the subject is lit, to say more about it. */
  explain?: () => void;
}

export class Spotlight {
  private subjects: Subject[] = [];
  private lit: Subject[] = [];

  constructor(private readonly lightSource: (ranges: SourceRange[]) => void) {}

  /** Replaces the subjects. The one that was lit stays so if it is still there, or else `first`. */
  setSubjects(subjects: Subject[], first?: Subject): void {
    const subjectsOfElement = new Map<HTMLElement, Subject[]>();
    for (const subject of subjects) {
      for (const shown of subject.elements) {
        subjectsOfElement.set(shown, [...(subjectsOfElement.get(shown) ?? []), subject]);
      }
    }
    for (const [shown, sharing] of subjectsOfElement) {
      shown.addEventListener("pointerenter", () => this.light(sharing));
      shown.addEventListener("focus", () => this.light(sharing));
    }

    this.subjects = subjects;
    const kept = subjects.find((subject) => subject.key === this.lit[0]?.key) ?? first;
    this.light(kept ? [kept] : []);
  }

  /** Forgets the places in the source, which an edit has made wrong. */
  forgetRanges(): void {
    for (const subject of this.subjects) {
      subject.ranges = [];
    }
  }

  /** Lights what is at a position of the source, or else the last subject before it in its line. */
  pointInSource(position: number, line: SourceRange): void {
    const inLine = this.subjects
      .flatMap((subject) => subject.ranges)
      .filter((range) => range.from <= line.to && range.to >= line.from)
      .sort((first, second) => first.from - second.from);
    const nearest = inLine.findLast((range) => range.from <= position) ?? inLine[0];
    if (!nearest) {
      return;
    }

    // A struct that is in several buffers gives each of its members several subjects.
    const found = this.subjects.filter((subject) =>
      subject.ranges.some((range) => range.from === nearest.from),
    );
    if (found[0] !== this.lit[0] || found.length !== this.lit.length) {
      this.light(found);
      reveal(found.flatMap(allElements));
    }
  }

  private light(subjects: Subject[]): void {
    for (const shown of this.lit.flatMap(allElements)) {
      shown.classList.remove("lit");
    }
    for (const shown of subjects.flatMap(allElements)) {
      shown.classList.add("lit");
    }
    this.lit = subjects;
    this.lightSource(subjects.flatMap((subject) => subject.ranges));
    subjects[0]?.explain?.();
  }
}

function allElements(subject: Subject): HTMLElement[] {
  return subject.elements.concat(subject.inner);
}

/** Scrolls the view to the last of some elements, if none of them is in sight. The page stays put. */
function reveal(elements: HTMLElement[]): void {
  const scroller = elements[0]?.closest(".content");
  if (!scroller) {
    return;
  }
  const sight = scroller.getBoundingClientRect();
  const boxes = elements.map((shown) => shown.getBoundingClientRect());
  const last = boxes.at(-1);
  if (last && !boxes.some((box) => box.top >= sight.top && box.bottom <= sight.bottom)) {
    scroller.scrollBy(0, last.top - sight.top - sight.height / 2);
  }
}
