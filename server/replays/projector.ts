import { setImmediate as nextTurn } from "node:timers/promises";
import { ServerError } from "@colyseus/core";
import type { Piscina } from "piscina";
import type { Game } from "../../match/game.ts";
import type { FinishedPages } from "../../store/finished.ts";
import type { Library } from "../loader/library.ts";
import { shareGame } from "../loader/threads.ts";
import type { Logger } from "../log.ts";
import { siblingModule, threadEntry } from "../package.ts";
import type { Job, Wish } from "./thread.ts";

const MAX_JOURNAL_CHARACTERS = 32_000_000;
const JOB_MS = 30_000;
const THREAD_MB = 512;
const IDLE_THREAD_MS = 60_000;

/** Plays replays in one thread of its own, so that no live match waits for one. */
export interface Projector {
  /** A page of stills in JSON or, without a wish, the outline. Throws a `ServerError`. */
  show(game: Game, match: FinishedPages, wish?: Wish): Promise<string>;
  stop(): Promise<void>;
}

async function sourceOf(
  game: Game,
  { record, pages }: FinishedPages,
  library: Library,
): Promise<Job["source"]> {
  const shared = shareGame(game);
  if (!shared) throw new ServerError(409, "Only a game that is built can be played here.");
  const texts: string[] = [];
  const later: Game[] = [];
  let characters = 0;
  for await (const page of pages) {
    characters += texts[texts.push(JSON.stringify(page)) - 1].length;
    if (characters > MAX_JOURNAL_CHARACTERS) {
      throw new ServerError(409, "This match is too long for the server to play again.");
    }
    later.push(...(await library.namedIn(game.name, page)));
    await nextTurn();
  }
  return {
    game: shared,
    header: record.header,
    pages: texts,
    later: later.map((each) => shareGame(each)!),
  };
}

export function createProjector(log: Logger, library: Library): Projector {
  let starting: Promise<Piscina<Job, string | undefined>> | undefined;

  async function start(): Promise<Piscina<Job, string | undefined>> {
    const { Piscina } = await import("piscina");
    return new Piscina<Job, string | undefined>({
      ...threadEntry(siblingModule("./thread", import.meta.url)),
      minThreads: 0,
      maxThreads: 1,
      idleTimeout: IDLE_THREAD_MS,
      resourceLimits: { maxOldGenerationSizeMb: THREAD_MB },
      recordTiming: false,
    }).on("error", (error: unknown) => log.error({ err: error }, "the replays' thread failed"));
  }

  async function run(job: Job, match: string): Promise<string | undefined> {
    const pool = await (starting ??= start());
    return pool.run(job, { signal: AbortSignal.timeout(JOB_MS) }).catch((error: unknown) => {
      // What the rules throw may quote them, so only the operator reads it.
      log.warn({ match, err: error }, "cannot play the replay");
      throw new ServerError(409, "The server cannot play this match's journal.");
    });
  }

  return {
    async show(game, match, wish) {
      const { id } = match.record;
      const job = { key: `${id} ${game.build}`, wish };
      const ready = await run(job, id);
      return ready ?? (await run({ ...job, source: await sourceOf(game, match, library) }, id))!;
    },
    stop: async () => (await starting)?.destroy(),
  };
}
