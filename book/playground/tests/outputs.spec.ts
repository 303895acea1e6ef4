// The tabs of text. Each download is compared with what the command that the page shows writes.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { type Driver, test } from "./driver";

const TARGET = resolve(import.meta.dirname, "../../../target");
const COMMAND = resolve(process.env.HLSLC_TEST_COMPILER ?? join(TARGET, "debug/hlslc"));
const EXAMPLES = resolve(import.meta.dirname, "../src/examples");

let runs = 0;

/** Runs the view's command on `source`, and expects its output to equal the view's download. */
async function expectSameAsCommand(driver: Driver, source: string): Promise<void> {
  const downloading = driver.page.waitForEvent("download");
  await driver.view.getByRole("button", { name: "Download" }).click();
  const download = await downloading;

  const folder = test.info().outputPath(String(runs++));
  mkdirSync(folder);
  writeFileSync(join(folder, "shader.hlsl"), source);
  const command = await driver.view.locator(".commands code").innerText();
  const env = { ...process.env, PATH: dirname(COMMAND) + delimiter + process.env.PATH };
  const printed = execFileSync("sh", ["-c", command], { cwd: folder, env, stdio: "pipe" });

  const file = join(folder, download.suggestedFilename());
  const expected = existsSync(file) ? readFileSync(file) : printed;
  expect(expected.length).toBeGreaterThan(0);
  expect(readFileSync(await download.path()).equals(expected), command).toBe(true);
}

function example(name: string): string {
  return readFileSync(join(EXAMPLES, `${name}.hlsl`), "utf8");
}

test("each example compiles to the command's binaries", async ({ driver }) => {
  const examples = {
    "A float3 that shifts": "float3",
    "A transposed matrix": "transposed",
    "Elementwise casts": "casts",
    "Arrays in a cbuffer": "arrays",
    "HLSL 2018 and 2021": "versions",
  };
  for (const [title, name] of Object.entries(examples)) {
    await driver.openExample(title);
    await expect(driver.status).toHaveText("✓ No problems");
    await driver.openTab("DXIL");
    await driver.showSide("A");
    await expectSameAsCommand(driver, example(name));
    await driver.openTab("SPIR-V");
    await driver.showSide("B");
    await expectSameAsCommand(driver, example(name));
  }
});

test("the switches are the command's flags, in every tab", async ({ driver }) => {
  const source = example("arrays").replace("sum = 0", "sum = START");
  await driver.setSource(source);
  await driver.configure("A", {
    Packing: "OpenGL",
    Matrices: "Row-major",
    Profile: "ps_6_6",
    HLSL: "2018",
    "More flags": '-Zi -D "START=sin(1.5) + 2"',
  });
  await expect(driver.configuration("A").locator("code")).toHaveText(
    "hlslc shader.hlsl -spirv -fvk-use-gl-layout -Zpr -T ps_6_6 -HV 2018 -Zi -D 'START=sin(1.5) + 2' -o shader.spv",
  );

  const marks = {
    IR: "entry pixel fn",
    "SPIR-V": "OpCapability Shader",
    DXIL: "Input signature",
    Reflection: '"entry_points"',
    "Host structs": "struct Blur",
  };
  for (const [tab, mark] of Object.entries(marks)) {
    await driver.openTab(tab);
    await expect(driver.view.getByRole("textbox")).toContainText(mark);
    await expectSameAsCommand(driver, source);
  }
  await driver.view.getByLabel("Host language").selectOption("Rust");
  await expect(driver.view.getByRole("textbox")).toContainText("pub struct Blur");
  await expectSameAsCommand(driver, source);
});

test("the difference marks each changed line with a sign", async ({ driver }) => {
  await driver.openExample("A transposed matrix");
  await driver.openTab("SPIR-V");
  await driver.showSide("Difference");
  // SPIR-V names a matrix's order the other way round.
  await expect(driver.view.locator(".removed-line")).toHaveText([/^- .*RowMajor/]);
  await expect(driver.view.locator(".added-line")).toHaveText([/^\+ .*ColMajor/]);

  await driver.configure("B", { Matrices: "Column-major" });
  await expect(driver.view).toContainText("A and B give the same text.");
});

test("the whole page is under 2 MiB with gzip", () => {
  const entries = readdirSync(join(TARGET, "playground"), { recursive: true, withFileTypes: true });
  let size = 0;
  for (const file of entries.filter((entry) => entry.isFile())) {
    size += gzipSync(readFileSync(join(file.parentPath, file.name))).length;
  }
  expect(entries.some((entry) => entry.name.endsWith(".wasm"))).toBe(true);
  expect(size).toBeLessThan(2 << 20);
});
