import { setMuted } from "../../view/sound.ts";
import { cell, storedCell } from "../data/cell.ts";

type Theme = "light" | "dark";

/** Undefined follows the system. */
export const chosenTheme = storedCell("theme", (stored): Theme | undefined =>
  stored === "light" || stored === "dark" ? stored : undefined,
);
export const theme = cell<Theme>("light");
export const muted = storedCell("muted", (stored) => stored === true);

/** Keeps the page in step with the player's choices and the system's. */
export function applyPreferences(): void {
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  function apply(): void {
    theme.set(chosenTheme.get() ?? (systemIsDark.matches ? "dark" : "light"));
    document.documentElement.dataset.theme = theme.get();
    setMuted(muted.get());
  }
  systemIsDark.addEventListener("change", apply);
  chosenTheme.onChange(apply);
  muted.onChange(apply);
  apply();
}
