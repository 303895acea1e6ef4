// Starts the page: restores the state, fills in the header, and loads the compiler.

import { Compiler } from "./compiler/client";
import { button, byId, element } from "./dom";
import { EXAMPLES, FIRST_EXAMPLE } from "./examples";
import { restoreState, updateAddress } from "./links";
import { Playground } from "./playground";
import type { State } from "./state";
import { themeSwitch } from "./theme";

const BROKEN_LINK =
  "This link is broken, so its shader cannot be shown. It may have been cut short when it was copied.";

/** How long the button says that the link has been copied. */
const CONFIRMATION_MS = 2000;

function showNotice(text: string): void {
  const notice = byId("notice");
  const dismiss = button("Dismiss", () => notice.replaceChildren());
  notice.replaceChildren(element("p", {}, text), dismiss);
}

/** The state that the address stands for, if it stands for any. */
async function linkedState(): Promise<State | undefined> {
  byId("notice").replaceChildren();
  try {
    return await restoreState();
  } catch {
    showNotice(BROKEN_LINK);
    return undefined;
  }
}

/** A button that lists the examples. A drop-down list would open one at each arrow key. */
function exampleMenu(playground: Playground): HTMLElement[] {
  const menu = element("div", { id: "examples", popover: "" });
  for (const [title, example] of Object.entries(EXAMPLES)) {
    const open = () => {
      playground.open(example);
      menu.hidePopover();
    };
    menu.append(button(title, open));
  }
  return [element("button", { type: "button", popovertarget: "examples" }, "Examples"), menu];
}

function linkButton(playground: Playground): HTMLElement {
  const label = "Copy link";
  const made = button(label, async () => {
    const address = await updateAddress(playground.state);
    try {
      await navigator.clipboard.writeText(address);
      made.textContent = "✓ Copied";
      window.setTimeout(() => made.replaceChildren(label), CONFIRMATION_MS);
    } catch {
      showNotice("The browser keeps the page from the clipboard. The link is in the address bar.");
    }
  });
  made.className = "primary";
  made.ariaLive = "polite";
  return made;
}

const theme = themeSwitch();
const playground = new Playground((await linkedState()) ?? FIRST_EXAMPLE);
byId("actions").append(...exampleMenu(playground), theme, linkButton(playground));

// Another link has been pasted into the address bar.
addEventListener("hashchange", async () => {
  const state = await linkedState();
  if (state) {
    playground.open(state);
  }
});

try {
  await playground.connect(await Compiler.load());
} catch (error) {
  byId("status").textContent = "No compiler";
  showNotice(`The compiler could not be loaded: ${error}`);
}
