// All that the user has typed and chosen. A link holds exactly this.
//
// Each table here has the values of one setting, and the label that the page shows for each.

export const TARGETS = { dxil: "DXIL", spirv: "SPIR-V" };

/** The rule sets, by the names that `hlslc layout` has for them. DXIL has only Direct3D's. */
export const PACKINGS = {
  dx: "Direct3D",
  vk: "Vulkan",
  gl: "OpenGL",
  scalar: "Scalar",
};

export const MAJORNESSES = { column: "Column-major", row: "Row-major" };

export const VERSIONS = {
  "2016": "2016",
  "2017": "2017",
  "2018": "2018",
  "2021": "2021",
  "202x": "202x",
};

export const TABS = {
  layout: "Layout",
  casts: "Casts",
  ir: "IR",
  spirv: "SPIR-V",
  dxil: "DXIL",
  reflection: "Reflection",
  host: "Host structs",
};

/** What a tab of text shows: the output of one configuration, or the difference of the two. */
export const SIDES = { A: "A", B: "B", difference: "Difference" };

export const HOST_LANGUAGES = { c: "C and C++", rust: "Rust" };

export type Target = keyof typeof TARGETS;
export type Tab = keyof typeof TABS;

/** One way to compile the source. The page compares two, A and B. */
export interface Configuration {
  target: Target;
  packing: keyof typeof PACKINGS;
  majorness: keyof typeof MAJORNESSES;
  /** A profile such as `ps_6_0`, or nothing to have it inferred. */
  profile: string;
  version: keyof typeof VERSIONS;
  /** More flags, as they would be typed in a shell. */
  flags: string;
}

export interface State {
  source: string;
  A: Configuration;
  B: Configuration;
  tab: Tab;
  side: keyof typeof SIDES;
  hostLanguage: keyof typeof HOST_LANGUAGES;
}

export const NAMES = ["A", "B"] as const;
export type ConfigurationName = (typeof NAMES)[number];

/** Changes a part of the state, and brings the page up to date. */
export type Change = (part: Partial<State>) => void;

/** Reads a state from JSON that anyone may have written. Throws unless every value is valid. */
export function parseState(json: string): State {
  const fields = asRecord(JSON.parse(json));
  return {
    source: asString(fields.source),
    A: asConfiguration(fields.A),
    B: asConfiguration(fields.B),
    tab: asKeyOf(TABS, fields.tab),
    side: asKeyOf(SIDES, fields.side),
    hostLanguage: asKeyOf(HOST_LANGUAGES, fields.hostLanguage),
  };
}

function asConfiguration(value: unknown): Configuration {
  const fields = asRecord(value);
  const target = asKeyOf(TARGETS, fields.target);
  return {
    target,
    packing: target === "dxil" ? "dx" : asKeyOf(PACKINGS, fields.packing),
    majorness: asKeyOf(MAJORNESSES, fields.majorness),
    profile: asString(fields.profile),
    version: asKeyOf(VERSIONS, fields.version),
    flags: asString(fields.flags),
  };
}

function asRecord(value: unknown): Record<string, unknown> {
  if (typeof value !== "object" || value === null) {
    throw new TypeError("expected an object");
  }
  return value as Record<string, unknown>;
}

function asString(value: unknown): string {
  if (typeof value !== "string") {
    throw new TypeError("expected a string");
  }
  return value;
}

function asKeyOf<Table extends object>(table: Table, value: unknown): keyof Table {
  if (!Object.hasOwn(table, asString(value))) {
    throw new TypeError("expected a known setting");
  }
  return value as keyof Table;
}
