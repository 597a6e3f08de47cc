import type { Journal, OpenMatch, Write } from "../../match/stored.ts";
import { keyOfTable } from "../../match/record.ts";

/** As much of `localStorage` as is used. */
export type Saves = Pick<Storage, "getItem" | "setItem" | "removeItem">;

/** What is known of an unfinished match without reading it. */
export interface Listed {
  id: string;
  /** The latest to take the match up has the highest. */
  epoch: number;
  creator: string;
  matchmakingKey: string;
  phase: string;
  seats: { player: string; name: string; bot: boolean; left: boolean }[];
}

/** Of each game. The one that was played longest ago gives way. */
export const MAX_UNFINISHED = 10;
const TICKS_SAVED_EVERY_MS = 1000;

/** The unfinished matches: each as its last snapshot and the entries since. */
export class Store {
  readonly #saves: Saves | undefined;
  /** What `saves` does not take lasts as long as this does. */
  readonly #memory = new Map<string, string>();
  /** Listed by this store and not dropped by it. If one is missing, another tab has ended it. */
  readonly #ownIds = new Set<string>();

  constructor(saves: Saves | undefined) {
    this.#saves = saves;
  }

  /** The one that was played last comes first. */
  list(game: string): Listed[] {
    const listed = this.#read(game);
    return Array.isArray(listed) ? (listed as Listed[]) : [];
  }

  /** Takes a match up. Whoever had it, as another tab may, can write no more. */
  claim(game: string, id: string): OpenMatch | undefined {
    const listed = this.list(game).find((each) => each.id === id);
    const match = listed && (this.#read(`${game}.${id}`) as OpenMatch | undefined);
    if (!match) return undefined;
    const epoch = listed.epoch + 1;
    this.#relist(game, { ...listed, epoch });
    return { ...match, epoch };
  }

  forget(game: string, id: string): void {
    const others = this.list(game).filter((each) => each.id !== id);
    this.#write(game, others.length > 0 ? others : undefined);
    this.#drop(game, id);
  }

  /** Where one match writes. `close` saves the ticks that are still in memory. */
  journalOf(from: Pick<OpenMatch, "record"> & Partial<OpenMatch>): Journal {
    const { record, snapshot, entries = [], at, chat, epoch = 1 } = from;
    const {
      id,
      header: { game },
    } = record;
    const matchmakingKey = record.table ? keyOfTable(record) : record.matchmakingKey;
    const find = (): Listed | undefined => this.list(game).find((each) => each.id === id);
    const isFenced = (): boolean => {
      const latest = find();
      return latest ? latest.epoch > epoch : this.#ownIds.has(id);
    };
    let listed = find() ?? {
      id,
      epoch,
      creator: record.creator,
      matchmakingKey,
      phase: "lobby",
      seats: [],
    };
    let match: OpenMatch = { record, epoch, snapshot, entries, at, chat };
    let savedAt = -Infinity;
    let isOver = false;
    let isSaved = true;

    const save = (): void => {
      this.#write(`${game}.${id}`, match);
      this.#relist(game, listed);
      [savedAt, isSaved] = [performance.now(), true];
    };
    return {
      append: async (write) => {
        if (isOver) return "committed";
        const isDue = !write.unsynced || performance.now() - savedAt >= TICKS_SAVED_EVERY_MS;
        if (isDue && isFenced()) return "fenced";
        [match, listed] = [withWrite(match, write), { ...listed, ...write.roster }];
        isSaved = isOver = write.ending !== undefined;
        if (isOver) this.forget(game, id);
        else if (isDue) save();
        return "committed";
      },
      close: async () => void (isSaved || isFenced() || save()),
    };
  }

  #relist(game: string, latest: Listed): void {
    const all = [latest, ...this.list(game).filter(({ id }) => id !== latest.id)];
    for (const { id } of all.splice(MAX_UNFINISHED)) this.#drop(game, id);
    this.#write(game, all);
    this.#ownIds.add(latest.id);
  }

  #drop(game: string, id: string): void {
    this.#write(`${game}.${id}`, undefined);
    this.#ownIds.delete(id);
  }

  #read(name: string): unknown {
    try {
      return JSON.parse(this.#memory.get(name) ?? this.#saves?.getItem(keyOf(name)) ?? "null");
    } catch {
      // What is damaged is as good as gone.
      return null;
    }
  }

  #write(name: string, value: unknown): void {
    if (value === undefined) {
      this.#memory.delete(name);
      return this.#saves?.removeItem(keyOf(name));
    }
    const text = JSON.stringify(value);
    if (!this.#saves) return void this.#memory.set(name, text);
    try {
      this.#saves.setItem(keyOf(name), text);
      this.#memory.delete(name);
    } catch (error) {
      if (!this.#memory.has(name))
        console.warn("A match cannot be saved, and ends with this page.", error);
      this.#memory.set(name, text);
      // A reload must not bring back an earlier position as if it were the last. A list still
      // leads to the other matches.
      if (!Array.isArray(value)) this.#saves.removeItem(keyOf(name));
    }
  }
}

function keyOf(name: string): string {
  return `roomwright.local.${name}`;
}

function withWrite(match: OpenMatch, { entries, snapshot, time, chat }: Write): OpenMatch {
  // A line may be written again, with fewer readers.
  const lines = new Map(
    [...(match.chat ?? []), ...(chat?.add ?? [])].map((line) => [line.number, line]),
  );
  return {
    ...match,
    snapshot: snapshot ?? match.snapshot,
    entries: snapshot ? [] : [...match.entries, ...entries],
    at: time?.at,
    chat: [...lines.values()].filter(({ number }) => !chat?.drop.includes(number)),
  };
}
