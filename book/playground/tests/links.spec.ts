// Links and reloads.

import { deflateSync } from "node:zlib";
import { expect } from "@playwright/test";
import { Driver, test } from "./driver";

function linkTo(json: string): string {
  return `#v1=${deflateSync(json).toString("base64url")}`;
}

const CONFIGURATION = {
  target: "dxil",
  packing: "dx",
  majorness: "column",
  profile: "",
  version: "2021",
  flags: "",
};

const STATE = {
  source: "cbuffer Linked {\r\n  float x;\r\n};",
  A: CONFIGURATION,
  B: CONFIGURATION,
  tab: "layout",
  side: "A",
  hostLanguage: "c",
};

test("a copied link holds the source and the settings", async ({ driver, page, context }) => {
  await driver.setSource("cbuffer Shared { float2x2 m; }; // ü😀");
  await driver.configure("B", { Matrices: "Row-major", Profile: "vs_6_2", "More flags": "-Od" });
  await driver.openTab("Host structs");
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.getByRole("button", { name: "Copy link" }).click();
  await expect(page.getByRole("button", { name: "Copied" })).toBeVisible();
  const link = await page.evaluate(() => navigator.clipboard.readText());

  const other = new Driver(await context.newPage());
  await other.page.goto(link);
  await expect(other.editor).toHaveText("cbuffer Shared { float2x2 m; }; // ü😀");
  await expect(other.configuration("B")).toContainText("-spirv -Zpr -T vs_6_2 -Od");
  await expect(other.configuration("B").getByLabel("Profile")).toHaveValue("vs_6_2");
  await expect(other.view).toContainText("struct Shared");
});

test("a reload keeps even the last keystroke", async ({ driver, page }) => {
  await driver.configure("A", { Matrices: "Row-major" });
  await driver.replaceSource("// just typed");
  await page.reload();
  await expect(driver.editor).toHaveText("// just typed");
  await expect(driver.configuration("A").getByLabel("Matrices")).toHaveValue("row");
});

test("the text that an example replaces comes back with undo", async ({ driver }) => {
  await driver.setSource("// mine");
  await driver.openExample("A transposed matrix");
  await driver.editor.press("ControlOrMeta+z");
  await expect(driver.editor).toHaveText("// mine");
});

test("a broken link gets a message, and a sound one clears it", async ({ driver, page }) => {
  const sound = linkTo(JSON.stringify(STATE));
  const broken = [
    "#nonsense",
    "#v1=%%%",
    sound.slice(0, -6),
    linkTo("null"),
    linkTo(JSON.stringify({ ...STATE, tab: "constructor" })),
    linkTo(JSON.stringify({ ...STATE, source: " ".repeat(5 << 20) })),
  ];
  const notice = page.getByRole("alert");
  for (const hash of broken) {
    await page.goto(`./${hash}`);
    await expect(notice).toContainText("This link is broken");
    await notice.getByRole("button", { name: "Dismiss" }).click();
  }
  await page.reload();
  await expect(notice).toContainText("This link is broken");
  await expect(driver.row("velocity")).toBeVisible();

  await page.goto(`./${sound}`);
  await expect(driver.view).toContainText("cbuffer Linked");
  await expect(driver.editor.locator(".lit")).toHaveText("x");
  await expect(notice).toBeEmpty();
});

test("markup in a link stays text, and its command is safe to paste", async ({ driver, page }) => {
  const A = { ...CONFIGURATION, profile: "<img src=x.png>", flags: "$(id);<b>" };
  await page.goto(`./${linkTo(JSON.stringify({ ...STATE, A }))}`);
  await expect(driver.configuration("A").locator("code")).toHaveText(
    "hlslc shader.hlsl -T '<img src=x.png>' '$(id);<b>' -o shader.dxil",
  );
  await expect(driver.problems).toContainText("$(id);<b>");
  await expect(page.locator("main img[src]")).toHaveCount(0);
});
