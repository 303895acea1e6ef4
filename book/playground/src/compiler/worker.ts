// The worker in which the compiler runs. It is sent the compiled WebAssembly module, and then one
// question at a time. It replies to each with the answer, or with the reason for a crash.

import { initSync, profiles, Session } from "../../wasm/hlslc_web";
import type { Answer, Compiled, Questions, Shader } from "./answers";
import { byteOffset, positionsOfBytes } from "./offsets";

export interface Question {
  name: keyof Questions;
  parameters: unknown[];
}

export type Reply = { answer: unknown } | { crash: string };

let session: Session;

const questions: Questions = {
  profiles: () => JSON.parse(profiles()),
  check: ({ source, flags }) => parse(session.check(source, flags), source),
  hover: ({ source, flags }, position) =>
    parse(session.hover(source, flags, byteOffset(source, position)), source),
  complete: ({ source, flags }, position) =>
    parse(session.complete(source, flags, byteOffset(source, position)), source),
  layouts: ({ source, flags }, other) => parse(session.layouts(source, flags, other), source),
  casts: ({ source, flags }) => parse(session.casts(source, flags), source),
  hostStructs: ({ source, flags }, language) =>
    JSON.parse(
      language === "c" ? session.cStructs(source, flags) : session.rustStructs(source, flags),
    ),
  ir: ({ source, flags }) => JSON.parse(session.ir(source, flags)),
  compile,
};

/** Parses an answer, and turns the ends of each of its ranges from bytes into positions. */
function parse<Value>(json: string, source: string): Value {
  const positions = positionsOfBytes(source);
  return JSON.parse(json, (key, value) =>
    key === "from" || key === "to" ? (positions[value] ?? source.length) : value,
  );
}

function compile({ source, flags }: Shader): Answer<Compiled> {
  const outputs = session.compile(source, flags);
  const { refusal, binary, isSpirv, listing, reflection } = outputs;
  outputs.free();
  if (refusal !== undefined) {
    return JSON.parse(refusal);
  }
  const target = isSpirv ? "spirv" : "dxil";
  return { binary: new Uint8Array(binary), target, listing, reflection };
}

function reply({ name, parameters }: Question): Reply {
  try {
    return { answer: Reflect.apply(questions[name], undefined, parameters) };
  } catch (error) {
    return { crash: error instanceof Error ? error.message : String(error) };
  }
}

addEventListener("message", ({ data }: MessageEvent<WebAssembly.Module | Question>) => {
  if (data instanceof WebAssembly.Module) {
    initSync({ module: data });
    session = new Session();
  } else {
    postMessage(reply(data));
  }
});
