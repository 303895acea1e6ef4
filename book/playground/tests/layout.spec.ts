// The layout view and the cast view. The expected offsets follow from the packing rules.

import { expect } from "@playwright/test";
import { test } from "./driver";

test("the first example shows a float3 that Vulkan moves, and why", async ({ driver }) => {
  await expect(driver.view.locator("figcaption")).toHaveText([/40 bytes/, /48 bytes/]);
  await expect(driver.row("velocity").locator(".number")).toHaveText(["8", "16"]);
  await expect(driver.row("velocity")).toContainText("differs");
  await expect(driver.row("size")).not.toContainText("differs");
  await expect(driver.view.locator(".tile.padding")).toHaveText(["padding"]);
  await expect(driver.view.locator(".tile.moved").first()).toHaveText("velocity.x *");
  await expect(driver.rule).toContainText("does not let a float3 straddle a 16-byte boundary");

  await driver.configure("B", { Packing: "Scalar" });
  await expect(driver.view).toContainText("The same bytes");
  await expect(driver.view.locator(".tile.moved")).toHaveCount(0);
});

test("a member lights up in the source, the table and the pictures", async ({ driver }) => {
  const expectLit = async (name: string, scalars: number) => {
    await expect(driver.editor.locator(".lit")).toHaveText([name, name]);
    await expect(driver.view.locator("tr.lit th")).toHaveText([name]);
    await expect(driver.view.locator(".tile.lit")).toHaveText(
      new Array(2 * scalars).fill(new RegExp(`^${name}`)),
    );
    await expect(driver.rule).toContainText(`particles[0].${name} is at byte`);
  };

  await driver.pointAt("age");
  await expectLit("age", 1);
  await driver.row("spin").hover();
  await expectLit("spin", 4);
  await driver.view.locator(".tile", { hasText: "velocity.z *" }).hover();
  await expectLit("velocity", 3);
  await driver.pointAt("age", 1);
  await expectLit("age", 1);
});

test("nested members, bit-fields and push constants are linked to their tiles", async ({
  driver,
}) => {
  await driver.setSource(`// ünïcödé 😀 moves the bytes away from the editor's positions
struct Light { float3 position; uint kind : 4; uint index : 28; };
struct Draw { float scale; Light lights[2]; };
[[vk::push_constant]] Draw draw;`);
  await expect(driver.view.locator("figcaption")).toHaveText([/48 bytes/, /in push constant draw/]);

  await driver.row("position").hover();
  await expect(driver.editor.locator(".lit")).toHaveText(["position"]);
  await expect(driver.view.locator(".tile.lit")).toHaveCount(2 * 2 * 3);
  await driver.row("lights").hover();
  await expect(driver.view.locator(".tile.lit")).toHaveCount(2 * 2 * 4);
  await driver.pointAt("index");
  await expect(driver.view.locator("tr.lit th")).toHaveText(["index"]);
  await expect(driver.view.locator(".tile.lit")).toHaveCount(2 * 2);
});

test("an error in a function leaves the layout, and one in a struct does not", async ({
  driver,
}) => {
  await driver.setSource("cbuffer C { float a; float4 b; };\nvoid f() { missing(); }");
  await expect(driver.row("b").locator(".number")).toHaveText(["16", "16"]);
  await expect(driver.view.locator(".refusal")).toBeHidden();

  await driver.setSource("struct S { flaot a; };\nStructuredBuffer<S> s;");
  await expect(driver.view.locator(".refusal")).toContainText("flaot");
});

test("a cast shows its bytes under each majorness, beside the IR", async ({ driver }) => {
  await driver.openExample("Elementwise casts");
  const element = driver.row("result._m01");
  await expect(element.getByRole("cell")).toHaveText(["world._m01", "16–19", "4–7"]);
  await expect(driver.row("result.v[4]")).toContainText("sprite.shift.x");

  await driver.row("result._m10").hover();
  await expect(driver.view.locator(".tile.lit")).toHaveText([/^_m10/, /^_m10/]);
  await expect(driver.editor.locator(".lit")).toHaveText(["(float2x2)world"]);
  await expect(driver.view).toContainText("No temporary");
  await expect(driver.view.getByRole("textbox", { name: "IR" })).toContainText("extract");
});

test("the cast view owns up to a variable that stays in memory", async ({ driver }) => {
  await driver.openTab("Casts");
  await driver.setSource(`cbuffer C { float2x2 m; };
float main(uint i : I) : SV_Target { float a[4] = (float[4])m; a[i] = 0; return a[i / 2]; }`);
  await expect(driver.view).not.toContainText("No temporary");
  await expect(driver.view.locator(".variable-line")).toHaveCount(1);
});
