// Drives the page as a user would. Every test that uses it also checks that the page throws nothing,
// and asks for nothing but its own files.

import { test as base, expect, type Locator, type Page } from "@playwright/test";

export class Driver {
  readonly editor: Locator;
  readonly status: Locator;
  readonly problems: Locator;
  readonly view: Locator;
  /** The sentences on the member that is lit. */
  readonly rule: Locator;

  constructor(readonly page: Page) {
    this.editor = page.getByRole("textbox", { name: "HLSL source" });
    this.status = page.getByRole("status");
    this.problems = page.getByRole("list", { name: "Problems" });
    this.view = page.getByRole("tabpanel");
    this.rule = page.locator(".rule");
  }

  /** Waits until the page shows the answers for its present state. */
  async settle(): Promise<void> {
    await expect(this.page.locator("#results")).toHaveAttribute("aria-busy", "false");
  }

  async replaceSource(source: string): Promise<void> {
    await this.editor.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(source);
  }

  async setSource(source: string): Promise<void> {
    await this.replaceSource(source);
    await this.settle();
  }

  async openExample(title: string): Promise<void> {
    await this.page.getByRole("button", { name: "Examples" }).click();
    await this.page.getByRole("button", { name: title }).click();
    await this.settle();
  }

  async openTab(name: string): Promise<void> {
    await this.page.getByRole("tab", { name, exact: true }).click();
    await this.settle();
  }

  async showSide(name: "A" | "B" | "Difference"): Promise<void> {
    await this.page.getByRole("radio", { name, exact: true }).check();
    await this.settle();
  }

  configuration(name: "A" | "B"): Locator {
    return this.page.getByRole("group", { name: `Configuration ${name}` });
  }

  /** Sets some switches of a configuration, by their labels. */
  async configure(name: "A" | "B", settings: Record<string, string>): Promise<void> {
    for (const [label, value] of Object.entries(settings)) {
      const control = this.configuration(name).getByLabel(label);
      if (label === "More flags") {
        await control.fill(value);
      } else {
        await control.selectOption({ label: value });
      }
    }
    await this.settle();
  }

  /** The row of the view's table for a member, or for an element of a cast. */
  row(name: string): Locator {
    return this.view.getByRole("row").filter({ has: this.page.getByRole("rowheader", { name }) });
  }

  /** Moves the mouse to the first or a later occurrence of a whole token of the source. */
  async pointAt(token: string, occurrence = 0): Promise<void> {
    await this.editor.getByText(token, { exact: true }).nth(occurrence).hover();
  }
}

export const test = base.extend<{ driver: Driver }>({
  driver: async ({ page, context, baseURL }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (message.type() === "error") {
        faults.push(message.text());
      }
    });
    context.on("request", (request) => {
      const path = request.url().replace(String(baseURL), "");
      if (request.method() !== "GET" || !/^(assets\/[\w.-]+)?$/.test(path)) {
        faults.push(`${request.method()} ${request.url()}`);
      }
    });

    const driver = new Driver(page);
    await page.goto("./");
    await driver.settle();
    await use(driver);
    expect(faults).toEqual([]);
  },
});
