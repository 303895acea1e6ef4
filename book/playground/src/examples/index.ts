// The examples, each with the settings that make its point. The page opens on the first.

import type { Configuration, State } from "../state";
import arrays from "./arrays.hlsl?raw";
import casts from "./casts.hlsl?raw";
import float3 from "./float3.hlsl?raw";
import transposed from "./transposed.hlsl?raw";
import versions from "./versions.hlsl?raw";

const DIRECT3D: Configuration = {
  target: "dxil",
  packing: "dx",
  majorness: "column",
  profile: "",
  version: "2021",
  flags: "",
};
const VULKAN: Configuration = { ...DIRECT3D, target: "spirv", packing: "vk" };
const ROW_MAJOR: Configuration = { ...DIRECT3D, majorness: "row" };

export const FIRST_EXAMPLE: State = {
  source: float3,
  A: DIRECT3D,
  B: VULKAN,
  tab: "layout",
  side: "A",
  hostLanguage: "c",
};

export const EXAMPLES: Record<string, State> = {
  "A float3 that shifts": FIRST_EXAMPLE,
  "A transposed matrix": { ...FIRST_EXAMPLE, source: transposed, B: ROW_MAJOR },
  "Elementwise casts": { ...FIRST_EXAMPLE, source: casts, B: ROW_MAJOR, tab: "casts" },
  "Arrays in a cbuffer": { ...FIRST_EXAMPLE, source: arrays, B: { ...VULKAN, packing: "scalar" } },
  "HLSL 2018 and 2021": {
    ...FIRST_EXAMPLE,
    source: versions,
    A: { ...DIRECT3D, version: "2018" },
    B: DIRECT3D,
    tab: "ir",
    side: "difference",
  },
};
