// Light or dark: the system's choice, until the user makes one.
import { codeStyle, paletteProperties, palettes } from "passlens/render";
import { readSetting, writeSetting } from "./preferences.js";

export type Theme = keyof typeof palettes;

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export function currentTheme(): Theme {
  return document.documentElement.dataset.theme === "dark" ? "dark" : "light";
}

export function setUpTheme(toggle: HTMLElement, onChange: () => void): void {
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  const apply = (isDark: boolean) => {
    const theme = isDark ? "dark" : "light";
    document.documentElement.dataset.theme = theme;
    sheet.replaceSync(`:root{${paletteProperties(palettes[theme])}}\n${codeStyle}`);
    toggle.ariaPressed = String(isDark);
    onChange();
  };
  const follow = () => {
    const chosen = readSetting("theme");
    // The manual shares the setting, and writes "auto" for none.
    apply(chosen === "dark" || (chosen !== "light" && systemIsDark.matches));
  };
  toggle.addEventListener("click", () => {
    apply(currentTheme() === "light");
    // Choosing what the system has goes back to following it.
    writeSetting("theme", (currentTheme() === "dark") === systemIsDark.matches ? null : currentTheme());
  });
  systemIsDark.addEventListener("change", follow);
  follow();
}
