import type { Seat } from "roomwright";
import { clamp } from "../rules/geometry.ts";
import { readEnemies, type Sighting } from "../rules/sightings.ts";
import type { Shared, Shot } from "../rules/world.ts";

/** A view with its enemies read. */
export interface Moment extends Omit<Shared, "enemies" | "offsets"> {
  enemies: Sighting[];
}

/** An enemy between two views, with its step for one tick. */
interface MovingEnemy extends Sighting {
  vx: number;
  vy: number;
}

/** Enough for the delay of the picture, and for every input that can be unconfirmed. */
const KEPT_TICKS = 75;
/** Views farther apart than this are not joined up. */
const MAX_GAP_TICKS = 30;

/**
 * The enemies and the shots of the latest views. Enemies travel packed, where `smooth` cannot name
 * them, and a predicted bullet needs their past. It needs one view before it is asked anything.
 */
export class Timeline {
  #moments: Moment[] = [];

  get latest(): Moment {
    return this.#moments.at(-1)!;
  }

  /** Returns the view before this one, or undefined if this one starts the timeline afresh. */
  add(shared: Shared): Moment | undefined {
    const { tick, kills, players } = shared;
    const last = this.#moments.at(-1);
    const follows = last && tick >= last.tick && tick <= last.tick + MAX_GAP_TICKS;
    const kept = follows ? this.#moments : [];
    this.#moments = kept.filter((old) => old.tick < tick && old.tick >= tick - KEPT_TICKS);
    this.#moments.push({ tick, kills, players, enemies: readEnemies(shared) });
    return follows ? last : undefined;
  }

  /**
   * By index. An enemy that is known to be dead by now is left out, as the server leaves it out
   * when it judges a shot; and wounds are the latest.
   */
  enemiesAt(tick: number): (MovingEnemy | undefined)[] {
    const [before, after, share] = this.#around(tick);
    const span = Math.max(1, after.tick - before.tick);
    return this.latest.enemies.map(({ generation, wounds }, index) => {
      const from = before.enemies[index];
      const to = after.enemies[index];
      if (from?.generation !== generation || to?.generation !== generation) return undefined;
      const [dx, dy] = [to.x - from.x, to.y - from.y];
      const [x, y] = [from.x + dx * share, from.y + dy * share];
      return { x, y, vx: dx / span, vy: dy / span, wounds, generation };
    });
  }

  /** The seat's last shot by that time, with all that is known by now of how it ends. */
  shotAt(seat: Seat, tick: number): Shot | undefined {
    const fired = ({ players }: Moment): boolean => players[seat]?.shot.firedAt < tick + 1;
    return this.#moments.findLast(fired)?.players[seat].shot;
  }

  #around(tick: number): [before: Moment, after: Moment, share: number] {
    const moments = this.#moments;
    const last = moments.findLastIndex((moment) => moment.tick <= tick);
    const before = moments[Math.max(0, last)];
    const after = moments[last + 1] ?? before;
    const span = after.tick - before.tick;
    return [before, after, span === 0 ? 0 : clamp((tick - before.tick) / span, 0, 1)];
  }
}
