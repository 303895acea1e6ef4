// The view behind each tab of text: the output of A, of B, or their difference, with a download.

import { type Answer, isRefusal } from "../compiler/answers";
import type { Compiler } from "../compiler/client";
import { badge, button, element, select } from "../dom";
import { type Change, HOST_LANGUAGES, NAMES, SIDES, type State } from "../state";
import { classifyDifferenceLine, difference } from "./difference";
import { Listing } from "./listing";
import { makeOutput, type Output, outputCommand, type TextTab } from "./outputs";
import { AnswerArea, remark, type View } from "./view";

export class TextView implements View {
  private readonly sideButtons = new Map<string, HTMLInputElement>();
  private readonly language: HTMLSelectElement;
  private readonly download = button("Download", () => this.saveFile());
  private readonly commands = element("div", { class: "commands" });
  private readonly area = new AnswerArea();
  private readonly listing = new Listing("Output");
  private file: File | undefined;
  readonly root: HTMLElement;

  constructor(
    private readonly compiler: Compiler,
    private readonly tab: TextTab,
    change: Change,
  ) {
    const sides = element("div", { class: "segments", role: "radiogroup", "aria-label": "Show" });
    for (const [side, label] of Object.entries(SIDES)) {
      const radio = element("input", { type: "radio", name: `side-${tab}` });
      radio.addEventListener("change", () => change({ side: side as State["side"] }));
      this.sideButtons.set(side, radio);
      sides.append(element("label", {}, radio, label));
    }

    this.language = select(HOST_LANGUAGES, (hostLanguage) => change({ hostLanguage }));
    this.language.ariaLabel = "Host language";
    this.language.hidden = tab !== "host";

    const controls = [sides, this.language, this.commands, this.download];
    const toolbar = element("div", { class: "toolbar" }, ...controls);
    this.root = element("div", { class: "text-view" }, toolbar, this.area.root);
  }

  async update(state: State, signal: AbortSignal): Promise<void> {
    const names = state.side === "difference" ? NAMES : [state.side];
    for (const [side, radio] of this.sideButtons) {
      radio.checked = side === state.side;
    }
    this.language.value = state.hostLanguage;
    this.commands.replaceChildren(
      ...names.map((name) => {
        const command = element("code", {}, outputCommand(this.tab, state, state[name]));
        const sign = state.side === "difference" ? { A: "−", B: "+" }[name] : "";
        return element("p", {}, element("span", { class: "sign" }, sign), badge(name), command);
      }),
    );

    // Until the answer comes, the last file is out of date.
    this.offerFile(undefined);
    const [first, second] = await Promise.all(
      names.map((name) => makeOutput(this.compiler, this.tab, state, state[name], signal)),
    );
    if (first && second) {
      this.showDifference(first, second);
    } else if (first) {
      this.showOutput(first);
    }
  }

  private showOutput(output: Answer<Output>): void {
    if (isRefusal(output)) {
      this.area.refuse(output);
      return;
    }
    this.area.show(this.listing.root);
    this.listing.show(output.text);
    this.offerFile(output.file);
  }

  private showDifference(first: Answer<Output>, second: Answer<Output>): void {
    if (isRefusal(first)) {
      this.area.refuse({ refusal: `Under A:\n${first.refusal}` });
      return;
    }
    if (isRefusal(second)) {
      this.area.refuse({ refusal: `Under B:\n${second.refusal}` });
      return;
    }

    const text = difference(first.text, second.text);
    if (text === undefined) {
      this.area.show(remark("A and B differ in too many lines to compare. Show each by itself."));
    } else if (text === "") {
      this.area.show(remark("A and B give the same text."));
    } else {
      this.area.show(this.listing.root);
      this.listing.show(text, classifyDifferenceLine);
    }
  }

  private offerFile(file: File | undefined): void {
    this.file = file;
    this.download.disabled = !file;
    if (file) {
      this.download.textContent = `Download ${file.name}`;
    }
  }

  private saveFile(): void {
    if (this.file) {
      const address = URL.createObjectURL(this.file);
      element("a", { href: address, download: this.file.name }).click();
      URL.revokeObjectURL(address);
    }
  }
}
