// Makes elements. A string always becomes a text node, and nothing in the page parses HTML, so text
// from a shader or a link stays text.

export type Child = Node | string;

/** Makes an element with some attributes and children. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, value);
  }
  made.append(...children);
  return made;
}

/** Finds an element of `index.html`. */
export function byId(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) {
    throw new Error(`index.html has no #${id}`);
  }
  return found;
}

export function button(label: string, onClick: () => void): HTMLButtonElement {
  const made = element("button", { type: "button" }, label);
  made.addEventListener("click", onClick);
  return made;
}

/** Makes a drop-down list from the label of each value. */
export function select<Value extends string>(
  labels: Record<Value, string>,
  onChange: (value: Value) => void,
): HTMLSelectElement {
  const made = element("select");
  for (const [value, label] of Object.entries<string>(labels)) {
    made.append(new Option(label, value));
  }
  made.addEventListener("change", () => onChange(made.value as Value));
  return made;
}

/** Turns a sentence of the compiler's, which has its code in backticks, into nodes. */
export function withCode(sentence: string): Child[] {
  const pieces = sentence.split("`");
  return pieces.map((piece, index) => (index % 2 === 1 ? element("code", {}, piece) : piece));
}

/** The letter of a configuration, as a badge. */
export function badge(name: string): HTMLElement {
  return element("span", { class: `badge badge-${name}` }, name);
}

/** Makes a table with a row of headings, in a box that scrolls sideways if it must. */
export function table(headings: string[], rows: HTMLTableRowElement[]): HTMLElement {
  const cells = headings.map((heading) => element("th", { scope: "col" }, ...withCode(heading)));
  const head = element("thead", {}, element("tr", {}, ...cells));
  const body = element("tbody", {}, ...rows);
  return element("div", { class: "table" }, element("table", {}, head, body));
}

/** Makes a group one stop of the Tab key, within which the two `keys` move back and forth. */
export function moveWithArrows(group: HTMLElement[], keys: [string, string]): void {
  for (const [index, item] of group.entries()) {
    item.tabIndex = index === 0 ? 0 : -1;
    const destinations = new Map([
      [keys[0], index - 1],
      [keys[1], (index + 1) % group.length],
      ["Home", 0],
      ["End", -1],
    ]);
    item.addEventListener("keydown", (event) => {
      const destination = destinations.get(event.key);
      if (destination !== undefined) {
        event.preventDefault();
        group.at(destination)?.focus();
      }
    });
    item.addEventListener("focus", () => {
      for (const other of group) {
        other.tabIndex = other === item ? 0 : -1;
      }
    });
  }
}
