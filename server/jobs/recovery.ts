import { setTimeout as delay } from "node:timers/promises";
import { matchMaker } from "@colyseus/core";
import type { Recovered } from "../../match/match.ts";
import { rebuild } from "../../match/rebuild.ts";
import { logStay, sleep, type Guard } from "../../match/services.ts";
import type { OpenMatch } from "../../match/stored.ts";
import type { Log, RoomServices } from "../../rooms/services.ts";
import { messageOf } from "../../rules/text/refusal.ts";
import type { Moderation } from "../admin/moderation.ts";
import { editionOf } from "../../rules/contract.ts";
import { withoutDigests } from "../../rules/journal.ts";
import { resultOf } from "../../rules/replay/file.ts";
import type { Game } from "../../match/game.ts";
import { inSteps } from "../../rooms/in-steps.ts";
import { warmUp } from "../../rooms/opening.ts";
import { agrees } from "../loader/proof.ts";
import { NoBuild, type Library } from "../loader/library.ts";
import { Damage } from "../../store/journal.ts";
import type { Claimed, Store } from "../../store/store.ts";

const DISPOSAL_MS = 2000;
const EXPIRED_AT_ONCE = 200;
/** After so long, nothing waits for a match that has had so many turns and needs more. */
const PATIENCE_MS = 300;
const SLOW_TURNS = 3;
const FIND_TRIES = 120;
const FIND_AGAIN_MS = 500;

export interface Recovery {
  /**
   * Opens a room for each of these matches, or sets it aside. One that fails stops no other, and one
   * that takes long to rebuild is not waited for.
   */
  open(matches: Claimed[]): Promise<void>;
  /** If this match is being rebuilt: puts it first, and resolves once that is over. */
  hurry(id: string): Promise<void> | undefined;
  /** Another process has taken this match, whether it has a room here or is being rebuilt. */
  lose(id: string): void;
  /** Gives up the rebuilding. */
  stop(): Promise<void>;
  /** Takes up the matches whose owner is gone. */
  takeOver(): Promise<void>;
  /** Ends the matches that have been set aside for longer than `ms`. */
  expire(ms: number): Promise<void>;
}

/** A match on its way to a room. */
interface Rebuilding {
  /** Whose turns on the thread it takes. */
  owner: string;
  readonly match: string;
  /** How many it has taken. */
  turns: number;
  isLost?: true;
  done: Promise<void>;
}

interface RecoveryParts {
  services: RoomServices;
  store: Store;
  library: Library;
  moderation: Moderation;
}

export function logSetAside(log: Log, match: string, reason: string, error?: unknown): void {
  log.error({ match, err: error }, `the match is set aside, since ${reason}`);
}

export function isStopping(): boolean {
  return matchMaker.state === matchMaker.MatchMakerState.SHUTTING_DOWN;
}

export function createRecovery({ services, store, library, moderation }: RecoveryParts): Recovery {
  const { clock } = services;
  /** Why each of these cannot be opened, until the store has been told. */
  const unopened = new Map<Claimed, string>();
  const underWay = new Map<string, Rebuilding>();
  let stopped = false;

  /** What the store could not give just now is no reason to set a match aside, however long it is away. */
  async function found<Value>(find: () => Promise<Value>): Promise<Value> {
    for (let tries = 0; ; await sleep(clock, FIND_AGAIN_MS)) {
      try {
        return await find();
      } catch (error) {
        if (store.trouble() === undefined) tries++;
        const isFinal = error instanceof NoBuild || error instanceof Damage;
        if (isFinal || tries === FIND_TRIES || stopped || isStopping()) throw error;
      }
    }
  }

  function guardOf(job: Rebuilding): Guard {
    return (work) => {
      if (stopped) throw new Error("the server is stopping");
      job.turns++;
      return services.guard({ ...work, owner: job.owner });
    };
  }

  async function inTurns(job: Rebuilding, game: Game, match: OpenMatch): Promise<Recovered> {
    const { header } = match.record;
    const later = library.development
      ? undefined
      : await found(() => library.laterThan(game, match));
    return inSteps(guardOf(job), job, function* () {
      const warmed = yield* warmUp(game, header.options);
      return { ...(yield* rebuild(game, match, later)), warmed };
    });
  }

  /** Only in development, where the journal is played again under the rules that were just saved. */
  async function underNewRules(job: Rebuilding, game: Game, match: Claimed): Promise<Recovered> {
    const { id, header } = match.record;
    const entries = withoutDigests(await found(() => store.journalOf(id)));
    const recovered = await inTurns(job, game, { ...match, snapshot: undefined, entries });
    const own = editionOf(await library.load(header.build!, header.game), header.version)!;
    const { world } = resultOf(recovered.machine);
    if (!(await inSteps(guardOf(job), job, () => agrees(own, { header, entries, world })))) {
      services.log.warn({ match: id }, "under the new rules, the same moves lead to another world");
    }
    return recovered;
  }

  async function rebuilt(job: Rebuilding, match: Claimed): Promise<Recovered> {
    const { id, header } = match.record;
    const game = await found(() => library.gameOf({ id, ...header }, match));
    const isRuledAnew = library.development && header.build !== undefined;
    // An arena has no journal to play again, and goes on from its snapshot.
    if (isRuledAnew && !match.record.arena) return underNewRules(job, game, match);
    try {
      return await inTurns(job, game, match);
    } catch (error) {
      if (!match.snapshot || match.record.arena) throw error;
      // A snapshot is only a cache, and may itself be what is damaged.
      const entries = await found(() => store.journalOf(id));
      return inTurns(job, game, { ...match, snapshot: undefined, entries });
    }
  }

  async function openOne(job: Rebuilding, match: Claimed): Promise<void> {
    const { id } = match.record;
    try {
      const recovered = await rebuilt(job, match);
      // A match can leave and come back, and Colyseus would take the new room away with the old.
      for (let ms = 0; matchMaker.getLocalRoomById(id) && ms < DISPOSAL_MS; ms += 5)
        await sleep(clock, 5);
      if (job.isLost) return;
      await services.resume(recovered);
      if (job.isLost) return surrender(id, match.epoch);
      for (const stay of recovered.stays ?? []) logStay(services.log, id, stay);
    } catch (error) {
      // A process that stops lets go of all its matches anyway.
      if (stopped || isStopping() || job.isLost) return;
      logSetAside(services.log, id, messageOf(error), error);
      return void unopened.set(match, messageOf(error));
    }
    const room = services.rooms.get(id);
    if (room) moderation.enforce(room);
    if (!match.wasSetAside) return;
    services.log.info({ match: id }, "the match that was set aside plays on");
    await store.reinstate(id);
  }

  function surrender(id: string, epoch: number): void {
    const room = services.rooms.get(id);
    if (room?.driver.match.epoch === epoch) room.surrender();
  }

  async function letGo(): Promise<void> {
    for (const [match, reason] of unopened) {
      await store.setAside(match.record.id, match.epoch, reason);
      unopened.delete(match);
    }
  }

  async function open(matches: Claimed[]): Promise<void> {
    // Many matches share one turn on the thread, or those in play would wait for each of them.
    const owner = matches.length === 1 ? matches[0].record.creator : "recovery";
    const jobs = matches.map((match) => begin(owner, match));
    const all = Promise.all(jobs.map(({ done }) => done)).then(() => true);
    const isWaitedFor = (job: Rebuilding): boolean =>
      underWay.get(job.match) === job && job.turns < SLOW_TURNS;
    while (
      jobs.length > 0 &&
      !(await Promise.race([all, delay(PATIENCE_MS, false, { ref: false })]))
    ) {
      if (!jobs.some(isWaitedFor)) break;
    }
    await letGo();
  }

  function begin(owner: string, match: Claimed): Rebuilding {
    const { id } = match.record;
    const job: Rebuilding = { owner, match: id, turns: 0, done: Promise.resolve() };
    underWay.set(id, job);
    job.done = openOne(job, match)
      .catch((error: unknown) =>
        services.log.warn({ match: id, err: error }, "could not reinstate the match"),
      )
      .finally(() => underWay.get(id) === job && underWay.delete(id));
    return job;
  }

  return {
    open,
    hurry(id) {
      const job = underWay.get(id);
      if (job) job.owner = id;
      return job?.done.then(letGo);
    },
    lose(id) {
      const job = underWay.get(id);
      if (job) job.isLost = true;
      services.rooms.get(id)?.surrender();
    },
    async stop() {
      stopped = true;
      await Promise.all([...underWay.values()].map(({ done }) => done));
    },
    async takeOver() {
      const matches = await store.claim();
      await open(matches);
      if (matches.length > 0) services.log.info({ matches: matches.length }, "recovered matches");
    },
    async expire(ms) {
      for (const { id, forMs } of await store.setAsideMatches(EXPIRED_AT_ONCE)) {
        if (forMs < ms) return;
        if (!(await store.endSetAside(id, "outdated"))) continue;
        services.log.warn({ match: id }, "no server could run the match; it ends as outdated");
      }
    },
  };
}
