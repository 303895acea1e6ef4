// The row of tabs. The arrow keys move along it, and a tab opens as soon as it has the focus.

import { button, byId, moveWithArrows } from "../dom";
import { TABS, type Tab } from "../state";

export class TabList {
  private readonly buttons = new Map<Tab, HTMLButtonElement>();

  constructor(onChoose: (tab: Tab) => void) {
    for (const tab of Object.keys(TABS) as Tab[]) {
      const choose = () => {
        if (made.ariaSelected !== "true") {
          onChoose(tab);
        }
      };
      const made = button(TABS[tab], choose);
      made.addEventListener("focus", choose);
      made.id = `tab-${tab}`;
      made.role = "tab";
      made.setAttribute("aria-controls", "view");
      this.buttons.set(tab, made);
    }
    const buttons = [...this.buttons.values()];
    moveWithArrows(buttons, ["ArrowLeft", "ArrowRight"]);
    byId("tabs").append(...buttons);
  }

  show(chosen: Tab): void {
    for (const [tab, shown] of this.buttons) {
      shown.ariaSelected = String(tab === chosen);
      shown.tabIndex = tab === chosen ? 0 : -1;
    }
    byId("view").setAttribute("aria-labelledby", `tab-${chosen}`);
  }
}
