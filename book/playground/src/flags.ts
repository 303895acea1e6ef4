// Turns a configuration into the command's flags. The compiler gets the same words that are shown.

import type { Configuration, Target } from "./state";

const PACKING_FLAGS: Record<Configuration["packing"], string[]> = {
  dx: ["-fvk-use-dx-layout"],
  vk: [],
  gl: ["-fvk-use-gl-layout"],
  scalar: ["-fvk-use-scalar-layout"],
};

const DEFAULT_VERSION = "2021";

export const BINARY_NAMES: Record<Target, string> = { dxil: "shader.dxil", spirv: "shader.spv" };

/** The flags of a configuration, one word each. A default needs none. */
export function flagsOf(configuration: Configuration): string[] {
  const flags: string[] = [];
  if (configuration.target === "spirv") {
    flags.push("-spirv", ...PACKING_FLAGS[configuration.packing]);
  }
  if (configuration.majorness === "row") {
    flags.push("-Zpr");
  }
  if (configuration.profile !== "") {
    flags.push("-T", configuration.profile);
  }
  if (configuration.version !== DEFAULT_VERSION) {
    flags.push("-HV", configuration.version);
  }
  return flags.concat(splitWords(configuration.flags));
}

/** The same configuration for `target`. A change of target brings that target's own packing. */
export function withTarget(configuration: Configuration, target: Target): Configuration {
  if (configuration.target === target) {
    return configuration;
  }
  return { ...configuration, target, packing: target === "dxil" ? "dx" : "vk" };
}

/** The command that compiles the source as the configuration says. */
export function compileCommand(configuration: Configuration): string {
  const output = BINARY_NAMES[configuration.target];
  return commandLine(["shader.hlsl", ...flagsOf(configuration), "-o", output]);
}

/** A command for a POSIX shell. Each word is quoted if it needs to be, so it is safe to paste. */
export function commandLine(words: string[]): string {
  return ["hlslc", ...words.map(quote)].join(" ");
}

function quote(word: string): string {
  return /^[\w.,:=+/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Splits text at its blanks, except at those in single or double quotes. */
function splitWords(text: string): string[] {
  const words = text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}
