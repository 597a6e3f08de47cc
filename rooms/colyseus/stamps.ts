// Lag compensation needs the step that each input's sender was looking at.
import type { Room } from "@colyseus/core";

/** Clients stamp their inputs only for a room that rewinds something. The world keeps the history. */
export function keepStamps(room: Room): void {
  room.allowRewindState().attach({}, { fields: [] });
  // Colyseus would otherwise set the room's clock by the date.
  room.clock.tick = () => {};
}

/**
 * Has the next patch carry the time at which its step was due, not that at which a timer got round
 * to it. So the time that a client stamps on an input names one step exactly.
 */
export function stampPatch(room: Room, ms: number): number {
  return (room.clock.elapsedTime = ms);
}

/** Clients are told `patchRate`, but to set it would start a timer that has nothing to do. */
export function announcePatchRate(room: Room, ms: number): void {
  Object.defineProperty(room, "patchRate", { value: ms });
}
