// What each tab of text shows for one configuration, and the command that would print the same.

import { type Answer, isRefusal } from "../compiler/answers";
import type { Compiler } from "../compiler/client";
import { BINARY_NAMES, commandLine, flagsOf, withTarget } from "../flags";
import { type Configuration, type State, TARGETS, type Tab, type Target } from "../state";
import { shaderOf } from "./view";

export type TextTab = Exclude<Tab, "layout" | "casts">;

export interface Output {
  text: string;
  /** What a download gives: the binary if the text is its listing, and otherwise the text. */
  file: File;
}

/** The SPIR-V tab and the DXIL tab compile for their own target, whatever the configuration's. */
function forTab(tab: TextTab, configuration: Configuration): Configuration {
  return tab === "spirv" || tab === "dxil" ? withTarget(configuration, tab) : configuration;
}

export function outputCommand(tab: TextTab, state: State, configuration: Configuration): string {
  const words = ["shader.hlsl", ...flagsOf(forTab(tab, configuration))];
  switch (tab) {
    case "ir":
      return commandLine([...words, "--emit", "ir"]);
    case "reflection":
      return commandLine([...words, "--reflect", "shader.json"]);
    case "host":
      return commandLine(["layout", ...words, "--emit", state.hostLanguage]);
    default:
      return commandLine([...words, "-o", BINARY_NAMES[tab]]);
  }
}

export async function makeOutput(
  compiler: Compiler,
  tab: TextTab,
  state: State,
  configuration: Configuration,
  signal: AbortSignal,
): Promise<Answer<Output>> {
  const shader = shaderOf(state, forTab(tab, configuration));
  if (tab === "ir") {
    return textOutput(await compiler.ask("ir", [shader], signal), "shader.ir");
  }
  if (tab === "host") {
    const structs = await compiler.ask("hostStructs", [shader, state.hostLanguage], signal);
    return textOutput(structs, state.hostLanguage === "c" ? "shader.h" : "shader.rs");
  }

  const compiled = await compiler.ask("compile", [shader], signal);
  if (isRefusal(compiled)) {
    return compiled;
  }
  if (tab === "reflection") {
    return textOutput({ text: compiled.reflection }, "shader.json");
  }
  if (compiled.target !== tab) {
    return wrongTarget(compiled.target);
  }
  return { text: compiled.listing, file: new File([compiled.binary], BINARY_NAMES[tab]) };
}

function textOutput(answer: Answer<{ text: string }>, fileName: string): Answer<Output> {
  if (isRefusal(answer)) {
    return answer;
  }
  return { text: answer.text, file: new File([answer.text], fileName) };
}

function wrongTarget(target: Target): Answer<Output> {
  return { refusal: `A flag in the box asks for ${TARGETS[target]}, which has a tab of its own.` };
}
