import { nameShape } from "../../match/text.ts";
import type { Game } from "../../match/game.ts";
import { createShape, matchmakingKey, type CreateSettings } from "../../match/record.ts";
import { isArena, type Rules } from "../../rules/contract.ts";
import { parseOptions } from "../../rules/options.ts";
import { parseOrRefuse } from "../../rules/text/complaint.ts";
import { Refusal } from "../../rules/text/refusal.ts";
import { REFUSED } from "../../schema/protocol.ts";
import type { Connection, MatchSettings } from "../net/connection.ts";
import { JoinError } from "../net/join-error.ts";
import { LiveMatch, type NamedGame } from "../net/live-match.ts";
import { Host } from "./host.ts";
import { LocalLink } from "./link.ts";
import type { Listed, Saves } from "./store.ts";
import type { Table } from "./table.ts";

interface LocalSettings {
  /** Who plays. The same name gets the same seats again. Default: "Player". */
  name?: string;
  /** Where unfinished matches are kept. Default: a page's `localStorage`, and otherwise memory. */
  storage?: Saves | false;
  /** Starts a worker whose module calls `thinkFor`. Without one, bots search on this thread. */
  worker?: () => Worker;
  /** @internal The site's pages have a start wait for them: see `tellPageState`. */
  page?: boolean;
}

/** Connections with the same `storage` meet in the same matches. */
export interface LocalConnection extends Connection {
  /** The matches that `join` can take up, the latest first. `people` are the names to connect with. */
  unfinished(game: string | { name: string }): { id: string; people: string[] }[];
  /** Deletes a match, and disconnects those who are at it. */
  forget(game: string | { name: string }, id: string): void;
  /** Stops the time of all matches, until the function that it returns is called. */
  pause(): () => void;
}

/** Before a name, it makes an id that no bot has. */
const PERSON = "local:";
const IN_MEMORY = {};
const hosts = new WeakMap<object, Host>();

/** Plays matches in this program, with no server. Each method needs the game itself, with its rules. */
export function connect(settings: LocalSettings = {}): LocalConnection {
  const { storage = pageStorage(), worker, page = false } = settings;
  const name = parseOrRefuse("name", nameShape, settings.name ?? "Player");
  const creator = PERSON + name;
  if (!hosts.has(storage || IN_MEMORY))
    hosts.set(storage || IN_MEMORY, new Host(storage || undefined));
  const host = hosts.get(storage || IN_MEMORY)!;

  /** Enters the first of these tables that lets the player in. */
  async function enter<R extends Rules>(
    given: string | NamedGame<R>,
    { signal, ...asked }: MatchSettings<R>,
    tablesFor: (game: Game, wanted: CreateSettings) => (() => Table)[],
  ): Promise<LiveMatch<R>> {
    // React's StrictMode cancels its first join in the same task, and that one should make no match.
    await Promise.resolve();
    signal?.throwIfAborted();
    const game = playable(given);
    const wanted = refusingAsBad(() => parseOrRefuse("settings", createShape, asked));
    const tables = refusingAsBad(() => tablesFor(game, wanted));
    for (;;) {
      try {
        const table = refusingAsBad(tables.shift()!);
        const match = await LiveMatch.open(
          given as NamedGame<R>,
          (listener) => new LocalLink(table, host.clock, listener, page),
          (link) => link.enter({ id: creator, name }, wanted.spectate),
        );
        if (signal?.aborted) match.leave();
        signal?.throwIfAborted();
        return match;
      } catch (error) {
        if (tables.length === 0 || !(error instanceof JoinError)) throw error;
      }
    }
  }

  const made = (game: Game, wanted: CreateSettings) => () =>
    host.create({ ...wanted, game, creator }, worker);
  const found = (game: Game, id: string) => () => host.find(game, id, worker);

  function waiting(game: Game, wanted: CreateSettings): (() => Table)[] {
    const key = matchmakingKey(wanted, parseOptions(game.rules, wanted.options));
    const alike = host.store.list(game.name).filter((each) => key && each.matchmakingKey === key);
    const own = alike.filter(
      ({ seats }) => wanted.table && seats.some(({ player, left }) => player === creator && !left),
    );
    const lobbies = alike.filter(({ phase }) => phase === "lobby" || isArena(game.rules));
    return [...[...own, ...lobbies].map(({ id }) => found(game, id)), made(game, wanted)];
  }

  return {
    create: (game, asked = {}) => enter(game, asked, (...args) => [made(...args)]),
    quickMatch: (game, asked = {}) => host.inTurn(() => enter(game, asked, waiting)),
    join: (game, id, asked = {}) => enter(game, asked, (played) => [found(played, id)]),
    unfinished: (game) =>
      host.store.list(nameOf(game)).map((each) => ({ id: each.id, people: peopleIn(each) })),
    forget: (game, id) => host.forget(nameOf(game), id),
    pause: () => host.clock.pause(),
  };
}

/** In an arena, the seat of its one person may have gone to a bot. */
function peopleIn({ seats, creator }: Listed): string[] {
  const ids = seats.flatMap(({ player, bot }) => (bot ? [] : player));
  return (ids.length > 0 ? ids : [creator]).map((id) => id.slice(PERSON.length));
}

function nameOf(game: string | { name: string }): string {
  return typeof game === "string" ? game : game.name;
}

function playable(game: string | NamedGame): Game {
  if (typeof game !== "string" && game.rules) return game as Game;
  const message = `With no server, "${nameOf(game)}" needs its rules. Give what defineGame() returns.`;
  throw new JoinError(REFUSED.badRequest, message);
}

function refusingAsBad<Value>(attempt: () => Value): Value {
  try {
    return attempt();
  } catch (error) {
    throw error instanceof Refusal ? new JoinError(REFUSED.badRequest, error.message) : error;
  }
}

function pageStorage(): Saves | false {
  try {
    return globalThis.document?.defaultView?.localStorage ?? false;
  } catch {
    // A frame may be denied it.
    return false;
  }
}
