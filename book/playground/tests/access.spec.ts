// The keyboard, the themes and a narrow window.

import { expect } from "@playwright/test";
import { test } from "./driver";

test("the keyboard reaches the editor, the switches, the tabs and the members", async ({
  driver,
  page,
}) => {
  const tabTo = async (selector: string) => {
    for (let presses = 0; presses < 20; presses++) {
      await page.keyboard.press("Tab");
      if ((await page.locator(`${selector}:focus`).count()) > 0) {
        return;
      }
    }
    throw new Error(`Tab does not reach ${selector}`);
  };

  // The ninth line declares `age`.
  await tabTo(".cm-content");
  for (const key of [...new Array(8).fill("ArrowDown"), "End", "ArrowLeft", "ArrowLeft", "F1"]) {
    await page.keyboard.press(key);
  }
  await expect(driver.rule).toContainText("age is at byte 20");
  await expect(page.locator(".cm-tooltip-hover")).toContainText("offset 20");

  await tabTo("#B-packing");
  await page.keyboard.press("End");
  await expect(driver.view).toContainText("The same bytes");

  await tabTo("tr");
  await page.keyboard.press("ArrowDown");
  await expect(driver.rule).toContainText("size is at byte 0");

  await page.getByRole("tab", { name: "Layout" }).press("ArrowLeft");
  await expect(driver.view).toContainText("struct Particle");
});

test("the theme follows the system until one is chosen", async ({ driver, page }) => {
  const expectBackground = (colour: string) =>
    expect(page.locator("#header")).toHaveCSS("background-color", colour);

  await expectBackground("rgb(255, 255, 255)");
  await page.emulateMedia({ colorScheme: "dark" });
  await expectBackground("rgb(23, 28, 36)");
  await page.getByLabel("Theme").selectOption("Light");
  await page.reload();
  await driver.settle();
  await expectBackground("rgb(255, 255, 255)");
});

test("no view is wider than a phone", async ({ driver, page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await driver.openExample("Elementwise casts");
  for (const tab of await page.getByRole("tab").allInnerTexts()) {
    await driver.openTab(tab);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), tab).toBe(360);
  }
});
