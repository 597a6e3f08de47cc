import type { Level } from "../../rules/journal.ts";

/** A job queues as if it had come this much later, so quick bots pass slow ones but starve none. */
const HANDICAP_MS: Record<Level, number> = { easy: 0, medium: 1000, hard: 15_000 };

/** Whom a bot thinks for. */
export interface Patrons {
  /** Those who are in its match or watching it now. */
  present(): string[];
  /** Who is charged while nobody is. */
  creator: string;
}

export interface Ticket<Item> {
  item: Item;
  patrons: Patrons;
  /** Who is charged for it, and whether anybody waits for it. Both may change. */
  payer: string;
  attended: boolean;
  /** By `performance.now()`. */
  since: number;
}

type Entry<Item> = Ticket<Item> & { rank: number };

/**
 * Shares thread time among players, however many matches each has: the next job is that of the
 * player who has had least (start-time fair queueing, Goyal, Vin and Cheng, 1996).
 */
export class FairQueue<Item> {
  #entries: Entry<Item>[] = [];
  /** The milliseconds that players have had beyond the one who was served last. */
  readonly #debts = new Map<string, number>();
  readonly #most: () => number;

  /** `most` jobs may wait for one player, and as many for all the matches that nobody attends. */
  constructor(most: () => number) {
    this.#most = most;
  }

  /** False if there is no room. */
  add(item: Item, level: Level, patrons: Patrons): boolean {
    const since = performance.now();
    const entry = {
      item,
      patrons,
      since,
      rank: since + HANDICAP_MS[level],
      ...this.#billing(patrons),
    };
    const rivals = this.#entries.filter(
      ({ attended, payer }) => attended === entry.attended && (!attended || payer === entry.payer),
    );
    if (rivals.length >= this.#most()) return false;
    this.#entries.push(entry);
    return true;
  }

  /** Drops the jobs that `keep` does not. */
  sift(keep: (item: Item) => boolean): void {
    this.#entries = this.#entries.filter(({ item }) => keep(item));
  }

  /** Takes the most deserving job of those that can start. Attended matches come first. */
  next(canStart: (ticket: Ticket<Item>) => boolean): Ticket<Item> | undefined {
    let best: Entry<Item> | undefined;
    for (const entry of this.#entries) {
      Object.assign(entry, this.#billing(entry.patrons));
      if ((!best || this.#compare(entry, best) < 0) && canStart(entry)) best = entry;
    }
    if (!best) return undefined;
    this.#entries.splice(this.#entries.indexOf(best), 1);
    this.#forgive(this.#debtOf(best.payer));
    return best;
  }

  charge(player: string, ms: number): void {
    this.#debts.set(player, this.#debtOf(player) + ms);
  }

  #compare(a: Entry<Item>, b: Entry<Item>): number {
    const byDebt = this.#debtOf(a.payer) - this.#debtOf(b.payer);
    return Number(b.attended) - Number(a.attended) || byDebt || a.rank - b.rank;
  }

  /** Of those who are present, whoever owes least pays: nobody waits on a fellow player's debts. */
  #billing({ present, creator }: Patrons): { payer: string; attended: boolean } {
    const players = present();
    if (players.length === 0) return { payer: creator, attended: false };
    const payer = players.reduce((a, b) => (this.#debtOf(b) < this.#debtOf(a) ? b : a));
    return { payer, attended: true };
  }

  #debtOf(player: string): number {
    return this.#debts.get(player) ?? 0;
  }

  /** Nobody saves up by being idle, and with nobody else waiting no debt is worth keeping. */
  #forgive(ms: number): void {
    if (this.#entries.length === 0) return this.#debts.clear();
    for (const [player, debt] of this.#debts) {
      if (debt > ms) this.#debts.set(player, debt - ms);
      else this.#debts.delete(player);
    }
  }
}
