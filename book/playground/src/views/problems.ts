// The errors and warnings of both configurations: underlined in the editor, listed below it, and
// counted above it. The editor's colours follow configuration A.

import { type Answer, type Check, type Diagnostic, isRefusal } from "../compiler/answers";
import type { Compiler } from "../compiler/client";
import { badge, button, byId, element, withCode } from "../dom";
import type { Editor } from "../editor/editor";
import { type ConfigurationName, NAMES, type State } from "../state";
import { omission, shaderOf } from "./view";

const MOST_PROBLEMS = 100;

/** A diagnostic, and the configurations that give it. */
interface Problem {
  diagnostic: Diagnostic;
  under: Set<ConfigurationName>;
}

export async function showProblems(
  compiler: Compiler,
  editor: Editor,
  state: State,
  signal: AbortSignal,
): Promise<void> {
  const check = (name: ConfigurationName) =>
    compiler.ask("check", [shaderOf(state, state[name])], signal);
  const [A, B] = await Promise.all([check("A"), check("B")]);
  const problems = mergeProblems({ A, B });
  const shown = problems.slice(0, MOST_PROBLEMS);

  editor.colourNames(isRefusal(A) ? [] : A.names);
  editor.showDiagnostics(shown.map((problem) => problem.diagnostic));
  byId("problems").replaceChildren(
    ...shown.map((problem) => listItem(problem, editor)),
    ...omission(problems, MOST_PROBLEMS, "problems").map((note) => element("li", {}, note)),
  );
  showCounts(problems);
}

/** Lists each diagnostic once, though both configurations give it. */
function mergeProblems(checks: Record<ConfigurationName, Answer<Check>>): Problem[] {
  const problems = new Map<string, Problem>();
  for (const name of NAMES) {
    const check = checks[name];
    for (const diagnostic of isRefusal(check) ? [placeless(check.refusal)] : check.diagnostics) {
      const key = JSON.stringify([diagnostic.range, diagnostic.message]);
      const problem = problems.get(key) ?? { diagnostic, under: new Set() };
      problem.under.add(name);
      problems.set(key, problem);
    }
  }
  return [...problems.values()];
}

/** The diagnostic for wrong flags, or for a compiler that has been stopped. */
function placeless(refusal: string): Diagnostic {
  const [message = "", ...remarks] = refusal.replace(/^(hlslc: )?error: /, "").split("\n");
  return { isError: true, code: null, message, remarks, range: null, fix: null };
}

function listItem({ diagnostic, under }: Problem, editor: Editor): HTMLElement {
  const { isError, code, message, remarks, range } = diagnostic;
  const severity = isError ? "error" : "warning";
  const heading = element("p");
  if (under.size < NAMES.length) {
    heading.append(...[...under].map(badge), " ");
  }
  heading.append(element("b", { class: severity }, code ? `${severity} ${code}` : severity), " ");
  if (range) {
    const place = editor.describePosition(range.from);
    const link = button(place, () => editor.goTo(range.from));
    link.ariaLabel = `Go to ${place}`;
    heading.append(link, " ");
  }
  heading.append(...withCode(message));

  const details = remarks.map((text) => element("p", { class: "detail" }, ...withCode(text)));
  return element("li", {}, heading, ...details);
}

function showCounts(problems: Problem[]): void {
  const errors = problems.filter((problem) => problem.diagnostic.isError).length;
  const counts = [count(errors, "error"), count(problems.length - errors, "warning")];
  const status = byId("status");
  status.textContent = counts.filter((text) => text !== "").join(", ") || "✓ No problems";
  if (errors > 0) {
    status.className = "error";
  } else {
    status.className = problems.length > 0 ? "warning" : "agrees";
  }
}

function count(number: number, noun: string): string {
  return number === 0 ? "" : `${number} ${noun}${number === 1 ? "" : "s"}`;
}
