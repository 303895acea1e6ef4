// What the views behind the tabs have in common.

import type { Refusal, Shader } from "../compiler/answers";
import { type Child, element } from "../dom";
import { flagsOf } from "../flags";
import type { Configuration, State } from "../state";

export interface View {
  readonly root: HTMLElement;
  /** Asks the compiler about `state` and shows the answer, unless `signal` is aborted first. */
  update(state: State, signal: AbortSignal): Promise<void>;
}

export function shaderOf(state: State, configuration: Configuration): Shader {
  return { source: state.source, flags: flagsOf(configuration) };
}

/**
 * The place of an answer. Half-typed code is mostly wrong, so after a refusal the last answer stays
 * below the reason, faded and out of reach.
 */
export class AnswerArea {
  private readonly reason = element("pre", { class: "refusal", tabindex: "0", hidden: "" });
  private readonly content = element("div", { class: "content" });
  readonly root = element("div", { class: "answer" }, this.reason, this.content);

  show(...children: Node[]): void {
    this.reason.hidden = true;
    this.content.inert = false;
    // To put an element back would lose its focus and the place that it is scrolled to.
    const shown = this.content.childNodes;
    if (children.length !== shown.length || children.some((child, at) => child !== shown[at])) {
      this.content.replaceChildren(...children);
    }
  }

  refuse({ refusal }: Refusal): void {
    this.reason.textContent = refusal;
    this.reason.hidden = false;
    this.content.inert = true;
  }
}

export function remark(...children: Child[]): HTMLElement {
  return element("p", { class: "remark" }, ...children);
}

/** A remark on what is left out when only the first `most` of some items are drawn, if any is. */
export function omission(items: unknown[], most: number, noun: string): HTMLElement[] {
  return items.length > most ? [remark(`${items.length - most} more ${noun} are not shown.`)] : [];
}
