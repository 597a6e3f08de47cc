// How well a colony stands. The stock bot searches a turn by this, and offers are judged by it.
import type { Seat } from "roomwright";
import { across, CORNERS } from "./board.ts";
import {
  isFree,
  NOBODY,
  oddsOf,
  PRICES,
  reaches,
  SAFE_HAND,
  sum,
  type Meadow,
  type Pollen,
} from "./meadow.ts";

/** What a free corner is worth by the paths that it would still take, for each roll in 36. */
const NEARNESS = [0.8, 0.45, 0.15];

/** The pollen that a hive on this corner would bring in 36 rolls. */
export function yieldOf({ fields, wasp }: Meadow, corner: number) {
  return sum(
    CORNERS[corner].hexes.map((hex) => oddsOf(fields[hex].roll) * (hex === wasp ? 0.6 : 1)),
  );
}

/** The best free corner within reach of this one. */
export function prospectFrom(meadow: Meadow, corner: number, distance = 0): number {
  if (isFree(meadow, corner)) return NEARNESS[distance] * (yieldOf(meadow, corner) + 3);
  let best = 0;
  if (distance + 1 === NEARNESS.length) return best;
  for (const edge of CORNERS[corner].edges) {
    const next = across(edge, corner);
    if (meadow.paths[edge] !== NOBODY || meadow.owners[next] !== NOBODY) continue;
    best = Math.max(best, prospectFrom(meadow, next, distance + 1));
  }
  return best;
}

/** The colony's worth, and the prices of what it could build next. */
export function surveyOf(meadow: Meadow, seat: Seat) {
  const flowers = new Set<number>();
  let [worth, prospect, hasSite, hasHive] = [0, 0, false, false];
  for (let corner = 0; corner < CORNERS.length; corner++) {
    if (!reaches(meadow, seat, corner)) continue;
    const size = meadow.sizes[corner];
    worth += size * (12 + yieldOf(meadow, corner));
    if (size > 0) for (const hex of CORNERS[corner].hexes) flowers.add(meadow.fields[hex].flower);
    prospect = Math.max(prospect, prospectFrom(meadow, corner));
    hasSite ||= isFree(meadow, corner);
    hasHive ||= size === 1;
  }
  flowers.delete(NOBODY);
  const wishes = [hasSite ? PRICES.hive : PRICES.path, ...(hasHive ? [PRICES.palace] : [])];
  return { worth: worth + prospect + 2 * flowers.size, wishes };
}

/** Pollen counts for most where it goes towards the next building. */
export function worthOf(hand: Pollen, wishes: Pollen[]) {
  const towards = wishes.map((price) => {
    const held = sum(price.map((count, flower) => Math.min(hand[flower], -count)));
    return (held * held) / -sum(price);
  });
  return 0.3 * Math.min(sum(hand), SAFE_HAND) + 0.7 * Math.max(...towards);
}

export function standingOf(meadow: Meadow, seat: Seat, hand: Pollen) {
  const { worth, wishes } = surveyOf(meadow, seat);
  return worth + worthOf(hand, wishes);
}
