import type { ShownMatch } from "../../view/match.ts";

/** Two presses closer than this, in time and place, are one that bounced or was doubled by habit. */
const DOUBLE_MS = 400;
const DOUBLE_PX = 32;
/** A move that comes longer after a press or its release is the view's own doing. */
const PRESS_MS = 1000;

interface Place {
  /** A key's name, or empty for a pointer. */
  key: string;
  x: number;
  y: number;
}

interface Press extends Place {
  at: number;
  /** The answer to the move that it made. */
  move?: Promise<string | undefined>;
}

/**
 * The match as a view gets it: the second press of a double tap makes no move of its own. By then
 * the next question may be under the finger, and the server could not tell that it went unread.
 * Where anyone may move at any time there is no next question, and quick presses are meant.
 */
export function oneMovePerPress(match: ShownMatch, signal: AbortSignal): ShownMatch {
  let press: Press | undefined;
  let doubled: Press["move"];
  let pressedAt = -Infinity;

  function isAtPress({ key, x, y }: Place): boolean {
    return key === press?.key && Math.hypot(x - press.x, y - press.y) < DOUBLE_PX;
  }

  function release(place: Place): void {
    if (isAtPress(place)) pressedAt = performance.now();
  }

  function note(next: Press): void {
    const repeats = isAtPress(next) && next.at - press!.at < DOUBLE_MS;
    doubled = repeats ? press!.move : undefined;
    if (!doubled) press = next;
    pressedAt = performance.now();
  }
  const early = { capture: true, signal };
  addEventListener(
    "pointerdown",
    ({ timeStamp, clientX, clientY }) => note({ at: timeStamp, key: "", x: clientX, y: clientY }),
    early,
  );
  addEventListener(
    "keydown",
    ({ timeStamp, key }) => note({ at: timeStamp, key, x: 0, y: 0 }),
    early,
  );
  // A button acts on the release, however late that is handled. The end of a drag is no such release.
  addEventListener(
    "pointerup",
    ({ clientX, clientY }) => release({ key: "", x: clientX, y: clientY }),
    early,
  );
  addEventListener("keyup", ({ key }) => release({ key, x: 0, y: 0 }), early);
  // Whoever has changed a field in between means another move.
  addEventListener("input", () => (press = doubled = undefined), early);

  function move(made: unknown): Promise<string | undefined> {
    const isPressed = performance.now() - pressedAt < PRESS_MS;
    if (!press || !isPressed || match.awaited === "anyone") return match.move(made as never);
    return doubled ?? (press.move = match.move(made as never));
  }

  return new Proxy(match, {
    get(target, key) {
      const value: unknown = key === "move" ? move : Reflect.get(target, key);
      return typeof value === "function" ? (value.bind(target) as unknown) : value;
    },
  });
}
