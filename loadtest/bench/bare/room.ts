import type { Room } from "@colyseus/core";
import { keyFrom } from "../../../rules/fairness.ts";
import type { Match } from "../../../rules/index.ts";
import { randomFrom } from "../../../rules/random.ts";

/** A room that patches by itself has no use for the timer, which would only flatter Roomwright. */
export const NO_TIMED_PATCHES = 0x7fff_ffff;

/** What a game's functions need in a bare room. Its draws are those of Roomwright with this seed. */
export function matchFor(room: Room, seed: string): Match & { seats: number[] } {
  const seats: number[] = [];
  return {
    seats,
    random: randomFrom({ key: keyFrom({ secret: "", seed }, []), position: 0 }),
    now: 0,
    endWait() {},
    log() {},
    show() {},
    keepWaiting() {},
    name: String,
    seatData() {},
    out() {},
    after: (seat) => (seat + 1) % seats.length,
    emit: (event) => room.broadcast("event", event),
  };
}

/** Writes only what differs. */
export function copyInto<Item>(
  target: Pick<Item[], number | "length" | "push" | "pop">,
  source: Item[],
): void {
  while (target.length > source.length) target.pop();
  source.forEach((item, index) => {
    if (index >= target.length) target.push(item);
    else if (target[index] !== item) target[index] = item;
  });
}
