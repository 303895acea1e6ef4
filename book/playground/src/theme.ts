// The choice between the light and the dark theme, which the browser remembers.

import { select } from "./dom";

const THEMES = { system: "System theme", light: "Light", dark: "Dark" };
const STORAGE_KEY = "hlslc-theme";

/** Applies the remembered theme, and returns the control that changes it. */
export function themeSwitch(): HTMLSelectElement {
  const control = select(THEMES, (theme) => {
    document.documentElement.dataset.theme = theme;
    try {
      localStorage.setItem(STORAGE_KEY, theme);
    } catch {
      // Where storage is forbidden, the choice lasts until the page is closed.
    }
  });
  control.ariaLabel = "Theme";
  control.value = rememberedTheme();
  document.documentElement.dataset.theme = control.value;
  return control;
}

function rememberedTheme(): string {
  try {
    return localStorage.getItem(STORAGE_KEY) ?? "system";
  } catch {
    return "system";
  }
}
