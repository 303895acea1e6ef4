// The layout view: each buffer under both configurations, as two pictures and a table. Below them
// stands the rule that placed the member which is pointed at.

import {
  type BufferLayout,
  isRefusal,
  type Member,
  type Picture,
  type Placement,
  type Tile,
} from "../compiler/answers";
import type { Compiler } from "../compiler/client";
import { badge, type Child, element, moveWithArrows, table, withCode } from "../dom";
import { flagsOf } from "../flags";
import { NAMES, type State } from "../state";
import { paddingTile, picture, scalarTile } from "./picture";
import type { Spotlight, Subject } from "./spotlight";
import { AnswerArea, omission, remark, shaderOf, type View } from "./view";

// To draw more than this would hold up the page.
const MOST_BUFFERS = 40;
const MOST_MEMBERS = 250;
const MOST_ROWS = 128;

/** The subjects of one buffer's members, by the members' keys. */
type SubjectsByKey = Map<string, Subject>;

export class LayoutView implements View {
  private readonly area = new AnswerArea();
  private readonly rule = element("div", { class: "rule", "aria-live": "polite" });
  readonly root = element("div", { class: "layout-view" }, this.area.root, this.rule);

  constructor(
    private readonly compiler: Compiler,
    private readonly spotlight: Spotlight,
  ) {}

  async update(state: State, signal: AbortSignal): Promise<void> {
    const shader = shaderOf(state, state.A);
    const answer = await this.compiler.ask("layouts", [shader, flagsOf(state.B)], signal);
    this.rule.replaceChildren();
    if (isRefusal(answer)) {
      this.area.refuse(answer);
      this.spotlight.setSubjects([]);
      return;
    }

    const sections: HTMLElement[] = [];
    const subjects: Subject[] = [];
    let firstToDiffer: Subject | undefined;
    for (const buffer of answer.buffers.slice(0, MOST_BUFFERS)) {
      const byKey = this.subjectsOf(buffer);
      sections.push(bufferSection(buffer, byKey));
      subjects.push(...byKey.values());

      // The buffer as a whole comes first, and explains less than a member does.
      const moved = buffer.members.find((member) => member.differs && member.depth > 0);
      firstToDiffer ??= moved && byKey.get(moved.key);
    }
    if (sections.length === 0) {
      sections.push(remark("The source declares no buffer and no struct."));
    }
    this.area.show(...sections, ...omission(answer.buffers, MOST_BUFFERS, "buffers"));
    this.spotlight.setSubjects(subjects, firstToDiffer ?? subjects[0]);
  }

  private subjectsOf(buffer: BufferLayout): SubjectsByKey {
    const byKey: SubjectsByKey = new Map();
    for (const member of buffer.members.slice(0, MOST_MEMBERS)) {
      byKey.set(member.key, {
        key: `${buffer.title}/${member.key}`,
        ranges: member.ranges,
        elements: [],
        inner: [],
        explain: () => this.rule.replaceChildren(...ruleLines(member)),
      });
    }
    return byKey;
  }
}

function ruleLines(member: Member): HTMLElement[] {
  return NAMES.map((name, index) => {
    const sentences = member.placements[index]?.rule ?? [`There is no \`${member.name}\` here.`];
    return element("p", {}, badge(name), element("span", {}, ...withCode(sentences.join(" "))));
  });
}

function bufferSection(buffer: BufferLayout, subjects: SubjectsByKey): HTMLElement {
  const sides = NAMES.map((name, index) => {
    const pictures = buffer.pictures[index] ?? [];
    const drawn = pictures.map((each) => drawPicture(name, each, buffer.title, subjects));
    const absent = remark(badge(name), " has no such buffer.");
    return element("div", {}, ...(drawn.length > 0 ? drawn : [absent]));
  });

  const verdict = buffer.members.some((member) => member.differs)
    ? element("span", { class: "verdict differs" }, "≠ The bytes differ")
    : element("span", { class: "verdict agrees" }, "= The same bytes");
  const hasMoves = sides.some((side) => side.querySelector(".moved"));
  return element(
    "section",
    { class: "card" },
    element("h3", {}, element("code", {}, buffer.title), verdict),
    element("div", { class: "pair" }, ...sides),
    ...(hasMoves ? [remark("* marks what lies elsewhere under A.")] : []),
    memberTable(buffer.members.slice(0, MOST_MEMBERS), subjects),
    ...omission(buffer.members, MOST_MEMBERS, "members"),
  );
}

function drawPicture(
  name: string,
  { title, size, isPerElement, rows }: Picture,
  sectionTitle: string,
  subjects: SubjectsByKey,
): HTMLElement {
  let caption = `${size} bytes${isPerElement ? " an element" : ""}`;
  if (title !== sectionTitle) {
    caption += `, in ${title}`;
  }
  const drawnRows = rows.slice(0, MOST_ROWS).map(({ offset, tiles }) => ({
    offset,
    tiles: tiles.map((tile) => drawTile(tile, subjects)),
  }));
  const drawn = picture([badge(name), caption], drawnRows);
  drawn.append(...omission(rows, MOST_ROWS, "rows"));
  return drawn;
}

function drawTile({ label, bytes, owner }: Tile, subjects: SubjectsByKey): HTMLElement {
  if (!owner) {
    return paddingTile(label, bytes);
  }
  const drawn = scalarTile(label.replace(" *", ""), bytes, owner.colour);
  if (owner.hasMoved) {
    drawn.classList.add("moved");
    drawn.append(element("span", { class: "star" }, " *"));
  }
  for (const key of owner.keys) {
    subjects.get(key)?.elements.push(drawn);
    for (const dot of key.matchAll(/\./g)) {
      subjects.get(key.slice(0, dot.index))?.inner.push(drawn);
    }
  }
  return drawn;
}

function memberTable(members: Member[], subjects: SubjectsByKey): HTMLElement {
  const outermost = members[0]?.depth ?? 0;
  const rows = members.map((member) => {
    const name = element("th", { scope: "row" }, member.name);
    name.style.setProperty("--depth", String(member.depth - outermost));
    const row = element(
      "tr",
      {},
      name,
      element("td", { class: "tok-typeName" }, member.type),
      element("td", {}, ...describePlacement(member.placements[0])),
      element("td", {}, ...describePlacement(member.placements[1])),
      element("td", { class: "differs" }, member.differs ? "≠ differs" : ""),
    );
    subjects.get(member.key)?.elements.push(row);
    return row;
  });
  moveWithArrows(rows, ["ArrowUp", "ArrowDown"]);
  return table(["Member", "Type", "Offset under A", "Offset under B", "Bytes"], rows);
}

function describePlacement(placement: Placement | null): Child[] {
  if (!placement) {
    return [element("small", {}, "absent")];
  }
  const details = placement.arrayStrides.map((stride) => `stride ${stride}`);
  if (placement.matrix) {
    details.push(`${placement.matrix.vector}s ${placement.matrix.stride} apart`);
  }
  if (details.length === 0) {
    details.push(`size ${placement.size}`);
  }
  if (placement.isRefused) {
    details.push("not allowed");
  }
  const offset = element("b", { class: "number" }, String(placement.offset));
  return [offset, " ", element("small", {}, details.join(", "))];
}
