// Errors, hover and completion, and the worker that they come from.

import { expect } from "@playwright/test";
import { type Driver, test } from "./driver";

const VALID = "cbuffer C { float3 tint; };\nfloat4 main() : SV_Target { return tint.xyzz; }";

test("an error is underlined, listed and fixed", async ({ driver, page }) => {
  await driver.setSource(`/* é😀 */ ${VALID.replace("tint.", "tnit.")}`);
  await expect(driver.status).toHaveText("1 error");
  await expect(driver.problems).toContainText(/2:36 .*tnit/);

  const underlined = driver.editor.locator(".cm-lintRange-error");
  await expect(underlined).toHaveText("tnit");
  await underlined.hover();
  await page.getByRole("button", { name: "Fix" }).click();
  await expect(driver.status).toHaveText("✓ No problems");
});

test("a problem of one configuration, or of its flags, is marked with its letter", async ({
  driver,
}) => {
  await driver.setSource(`#ifdef __spirv__\n#error only here\n#endif\n${VALID}`);
  await expect(driver.problems.getByRole("listitem")).toHaveText([/^B error.*only here/]);

  await driver.setSource(VALID);
  await driver.configure("A", { "More flags": "-bogus" });
  await expect(driver.problems.getByRole("listitem")).toHaveText([/^A error.*-bogus/]);
});

test("hover describes a member, and completion offers the members", async ({ driver, page }) => {
  await driver.pointAt("velocity");
  await expect(page.locator(".cm-tooltip-hover")).toContainText(/Direct3D.*offset 8.*offset 16/);

  await driver.editor.press("ControlOrMeta+End");
  await page.keyboard.insertText("float f(Particle q) { return q");
  await page.keyboard.type(".ve");
  await expect(page.getByRole("listbox").getByRole("option")).toHaveText([/^velocity/]);
  await page.getByRole("listbox").getByRole("option").click();
  await expect(driver.editor).toContainText("return q.velocity");
});

test("markup in a shader stays text", async ({ driver, page }) => {
  const markup = "<img src=x.png onerror=alert(1)> ![image](x.png) [link](x.html)";
  await driver.setSource(`// ${markup}\nstatic float marked;\n#warning ${markup}`);
  await expect(driver.problems).toContainText("<img src=x.png");
  await driver.pointAt("marked");
  await expect(page.locator(".cm-tooltip-hover")).toContainText(markup);
  await expect(page.locator("main img[src], main a")).toHaveCount(0);
});

/** Makes the worker's next question loop for ever, as a runaway compile would. */
async function makeWorkerHang(driver: Driver): Promise<void> {
  await driver.page.workers()[0]?.evaluate(() => {
    JSON.parse = () => {
      for (;;) {}
    };
  });
}

test("a runaway compile is stopped, and the text is kept", async ({ driver, page }) => {
  await page.clock.install();
  await makeWorkerHang(driver);
  await driver.replaceSource(VALID);
  await page.clock.runFor(11_000);
  await expect(driver.problems).toContainText("stopped after 10 seconds");
  await expect(driver.editor).toContainText("tint.xyzz");

  await page.keyboard.insertText(" ");
  await expect(driver.status).toHaveText("✓ No problems");
});

test("an edit does not wait for a runaway compile", async ({ driver, page }) => {
  await page.clock.install();
  await makeWorkerHang(driver);
  await driver.replaceSource("first");
  await page.clock.runFor(500);
  await driver.replaceSource(VALID);
  await expect(driver.row("tint")).toBeVisible();
  await expect(driver.status).toHaveText("✓ No problems");
});

test("a trap in the compiler is reported, and the next change recovers", async ({ driver }) => {
  // The checker recurses once for each operator, which exhausts the browser's stack.
  await driver.setSource(
    `float main(float x : X) : SV_Target { return ${"x + ".repeat(30_000)}1; }`,
  );
  await expect(driver.problems).toContainText("The compiler crashed");

  await driver.setSource(VALID);
  await expect(driver.status).toHaveText("✓ No problems");
});
