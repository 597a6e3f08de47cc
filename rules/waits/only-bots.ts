import type { Rules } from "../contract.ts";

/** Whether bots are still in a match, and no person has anything left to do in it. */
export function onlyBotsPlay(
  rules: Rules,
  seats: readonly { bot?: unknown; out?: string }[],
  shared: () => unknown,
): boolean {
  return (
    seats.some(({ bot, out }) => bot && !out) &&
    seats.every(({ bot, out }, seat) => bot || out || rules.done?.(shared(), seat))
  );
}
