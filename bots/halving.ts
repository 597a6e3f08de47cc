import type { Random } from "../rules/random.ts";
import type { MoveRecord } from "./move-table.ts";
import { seedFrom } from "./quick-random.ts";

/** At most so many candidates share a world, or one odd world would decide among many. */
const MAX_GROUP = 8;

interface Candidate {
  record: MoveRecord;
  /** The lead that it is granted before any playout. */
  headStart: number;
}

interface Trials<Entry> {
  /** The reward of one playout. The same seed gives each candidate the same world and luck. */
  play(candidate: Entry, seed: number): number;
  /** How much of the budget is spent. From 1 on, nothing more is played. */
  spent(): number;
}

/** How often so many candidates are halved until one is left. */
function halvingsOf(count: number): number {
  return Math.ceil(Math.log2(count));
}

/**
 * Sequential halving: tries all candidates alike, drops the worse half, and goes on with the rest.
 * A candidate is judged by its lead over others in the same world, so that good and bad deals
 * cancel out. A pick of several also has the leads of its parts.
 */
export function bestByHalving<Entry extends Candidate>(
  candidates: Entry[],
  trials: Trials<Entry>,
  random: Random,
): Entry {
  const leads = new Map<MoveRecord, number>();
  const leadOf = (record: MoveRecord): number => leads.get(record) ?? 0;
  const meritOf = ({ record, headStart }: Entry): number =>
    (record.parts ?? []).reduce((sum, part) => sum + leadOf(part), headStart + leadOf(record));

  function compare(group: Entry[]): void {
    const seed = seedFrom(random);
    const rewards: number[] = [];
    for (const each of group) if (trials.spent() < 1) rewards.push(trials.play(each, seed));
    const mean = rewards.reduce((sum, reward) => sum + reward, 0) / rewards.length;
    rewards.forEach((reward, index) => {
      const { record } = group[index];
      for (const each of [record, ...(record.parts ?? [])])
        leads.set(each, leadOf(each) + reward - mean);
    });
  }

  let rest = [...candidates];
  while (rest.length > 1) {
    const until = trials.spent() + (1 - trials.spent()) / halvingsOf(rest.length);
    do for (const group of groupsOf(random.shuffle(rest))) compare(group);
    while (trials.spent() < Math.min(1, until));
    rest = rest.sort((a, b) => meritOf(b) - meritOf(a)).slice(0, Math.ceil(rest.length / 2));
  }
  return rest[0];
}

/** Of nearly equal size, so that none is left with nothing to be compared with. */
function groupsOf<Item>(items: Item[]): Item[][] {
  const count = Math.ceil(items.length / MAX_GROUP);
  const startOf = (index: number): number => Math.floor((index * items.length) / count);
  return Array.from({ length: count }, (_, index) =>
    items.slice(startOf(index), startOf(index + 1)),
  );
}
