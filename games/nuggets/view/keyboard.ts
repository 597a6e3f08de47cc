import { STEP_KEYS, type StepKey } from "../rules/grid.ts";
import { isForThePage } from "roomwright/client";
import type { Steering } from "./steering.ts";

/** By `code`, since the number pad's `key` changes with Shift and Num Lock. */
const CODES: Record<string, StepKey | undefined> = {
  ArrowLeft: "h",
  ArrowRight: "l",
  ArrowDown: "j",
  ArrowUp: "k",
  Numpad1: "b",
  Numpad2: "j",
  Numpad3: "n",
  Numpad4: "h",
  Numpad6: "l",
  Numpad7: "y",
  Numpad8: "k",
  Numpad9: "u",
};

interface KeyboardHandlers {
  /** Whether the directions belong to the game now. Otherwise they are left to the page. */
  steers(): boolean;
  /** Any character that is not a direction. */
  typed(character: string): void;
}

export function listenToKeyboard(
  steering: Steering,
  handlers: KeyboardHandlers,
  signal: AbortSignal,
): void {
  function keyDown(event: KeyboardEvent): void {
    // macOS reports no release of a key while Command is down.
    if (isForThePage(event)) return steering.releaseAll();
    const letter = STEP_KEYS.find((key) => key === event.key.toLowerCase());
    const key = letter ?? CODES[event.code];
    if (key && handlers.steers()) {
      event.preventDefault();
      // With Num Lock on, Windows hides Shift from the number pad and sends the arrow's name.
      const shifted =
        event.code.startsWith("Numpad") &&
        event.getModifierState("NumLock") &&
        event.key.length > 1;
      const sprint = letter ? event.key !== letter : event.shiftKey || shifted;
      if (!event.repeat) steering.hold(event.code, key, sprint);
    } else if (event.key === "Shift") {
      steering.sprint();
    } else if (event.key.length === 1 && !event.repeat) {
      handlers.typed(event.key);
    }
  }

  addEventListener("keydown", keyDown, { signal });
  addEventListener("keyup", (event) => steering.release(event.code), { signal });
  addEventListener("blur", () => steering.releaseAll(), { signal });
}
