import type { Rules, Seat } from "./contract.ts";
import type { MatchState } from "./state.ts";

/** Who reads a line of chat. */
export type Readers = readonly Seat[] | "everyone" | "spectators";

export interface Channel {
  name: string;
  readers: Readers;
}

/**
 * Where a seat, or a spectator, may write now. Undefined while all share one chat: in the lobby,
 * after the end, and in a game without `chat`. Throws what the game's code throws.
 */
export function channelsOf(
  rules: Rules,
  state: MatchState,
  seat: Seat | undefined,
): Channel[] | undefined {
  if (!rules.chat || state.phase !== "playing") return undefined;
  // A player whom the rules have silenced could otherwise speak from a second tab.
  if (seat === undefined) return [{ name: "spectators", readers: "spectators" }];
  return Object.entries(rules.chat(state.world, seat)).flatMap(([name, readers]): Channel[] => {
    if (readers === undefined) return [];
    if (readers === "everyone") return [{ name, readers }];
    if (Array.isArray(readers)) return [{ name, readers: [...new Set([seat, ...readers])] }];
    throw new TypeError(`chat() must give the channel "${name}" a list of seats, or "everyone"`);
  });
}

export function reads(readers: Readers, seat: Seat | undefined): boolean {
  if (readers === "everyone") return true;
  return readers === "spectators"
    ? seat === undefined
    : seat !== undefined && readers.includes(seat);
}
