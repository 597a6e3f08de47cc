import { ROOM_LIMITS } from "../../match/limits.ts";
import type { Opening } from "../../match/match.ts";
import { rebuild } from "../../match/rebuild.ts";
import type { DriverServices, Log } from "../../match/services.ts";
import type { OpenMatch } from "../../match/stored.ts";
import type { Game } from "../../match/game.ts";
import { newId } from "../../match/ids.ts";
import { following, newMatch, type NewMatch } from "../../match/record.ts";
import { SNAPSHOT_FORMAT } from "../../rules/machine.ts";
import { messageOf } from "../../rules/text/refusal.ts";
import { JoinError, NOT_FOUND } from "../net/join-error.ts";
import { Thinker } from "./bots.ts";
import { PageTime } from "./clock.ts";
import { Store, type Saves } from "./store.ts";
import { Table } from "./table.ts";

/** A finished match keeps nobody else from a room, so it stays for as long as its players do. */
const LIMITS = { ...ROOM_LIMITS, lingerMs: Infinity };

const LOG: Log = {
  info() {},
  warn: (fields, message) => console.warn(`Roomwright: ${message}.`, fields),
  error: (fields, message) => console.error(`Roomwright: ${message}.`, fields),
};

type StartWorker = (() => Worker) | undefined;

/** Stands in for a server: one store, one clock, and a table for each match that somebody is at. */
export class Host {
  readonly store: Store;
  readonly clock = new PageTime();
  readonly #tables = new Map<string, Table>();
  #lastSearch: Promise<unknown> = Promise.resolve();

  constructor(saves: Saves | undefined) {
    this.store = new Store(saves);
    if (globalThis.document) this.clock.pauseWhileHidden(document);
  }

  /** A quick match waits for the one before it, whose new lobby is not listed until it is stored. */
  inTurn<Found>(search: () => Promise<Found>): Promise<Found> {
    const searching = this.#lastSearch.then(search);
    this.#lastSearch = searching.then(
      () => {},
      () => {},
    );
    return searching;
  }

  /** Throws a `Refusal` for bad options. */
  create(wanted: NewMatch, worker: StartWorker): Table {
    const { game, steps = [] } = wanted;
    const birth = { id: newId(), createdAt: this.clock.date(), maps: game.maps?.shipped ?? {} };
    const { record, machine } = newMatch(wanted, birth);
    return this.#open({ record: { ...record, ratable: false }, machine, game, steps }, worker);
  }

  /** Throws a `JoinError`. A match that cannot go on is forgotten. */
  find(game: Game, id: string, worker: StartWorker): Table {
    const open = this.#tables.get(id);
    if (open?.driver.match.game.name === game.name) return open;
    const stored = this.store.claim(game.name, id);
    try {
      if (!stored) throw new Error("it is over, or was not played here");
      return this.#open(rebuilt(game, stored), worker);
    } catch (error) {
      this.store.forget(game.name, id);
      // A quick match goes on to a new one, and shows nobody the error.
      if (stored) LOG.warn({ match: id }, `a saved match is dropped, since ${messageOf(error)}`);
      throw new JoinError(NOT_FOUND, `The match cannot go on: ${messageOf(error)}.`);
    }
  }

  forget(game: string, id: string): void {
    this.#tables.get(id)?.closed("finished");
    this.store.forget(game, id);
  }

  #open(opening: Opening, worker: StartWorker): Table {
    const { id } = opening.record;
    const journal = this.store.journalOf(opening);
    const thinker = new Thinker(worker);
    const services: DriverServices = {
      clock: this.clock,
      journal,
      limits: LIMITS,
      log: LOG,
      showsAtOnce: true,
      guard: async (work) => work.run(() => true),
      holdsLease: () => true,
      outage: () => undefined,
      think: (game, task, wanted) => thinker.think(game, task, wanted),
      rematch: async (last, plan) => {
        const next = this.create(following(last, opening.game, plan), worker);
        await next.opened;
        next.close();
        return next.driver.match.record.id;
      },
    };
    const table = new Table(services, opening, () => {
      this.#tables.delete(id);
      thinker.stop();
      void journal.close(id, table.driver.match.epoch);
    });
    this.#tables.set(id, table);
    return table;
  }
}

/**
 * Another build takes a match up only if it plays all of it to the same end. A snapshot proves
 * nothing of that, and neither do the steps after the last digest.
 */
function rebuilt(game: Game, stored: OpenMatch): Opening {
  const { record, snapshot, entries } = stored;
  const changed = new Error("the game has changed since it was saved");
  if (snapshot && snapshot.format !== SNAPSHOT_FORMAT) throw changed;
  if (record.header.build === game.build) return replayed(game, stored);
  if (snapshot || entries.at(-1)?.digest === undefined) throw changed;
  try {
    const header = { ...record.header, build: game.build };
    return replayed(game, { ...stored, record: { ...record, header } });
  } catch {
    throw changed;
  }
}

function replayed(game: Game, stored: OpenMatch): Opening {
  for (const steps = rebuild(game, stored); ;) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}
