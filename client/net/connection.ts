import type { OptionsOf, Rules } from "../../rules/contract.ts";
import type { Guest } from "../../schema/api.ts";
import { Endpoint, type Token } from "./endpoint.ts";
import type { LinkListener } from "./link.ts";
import { LiveMatch, type NamedGame } from "./live-match.ts";
import { SocketLink } from "./socket-link.ts";

interface JoinSettings {
  /** Watches, or hosts, without a seat. */
  spectate?: boolean;
  /** Cancels the joining, which then rejects with the signal's reason. Later it has no effect. */
  signal?: AbortSignal;
}

export interface MatchSettings<R extends Rules = Rules> extends JoinSettings {
  options?: Partial<OptionsOf<R>>;
  private?: boolean;
  /** Those who give the same name and privacy meet, with the first comer's options. */
  table?: string;
  /** Fixes every random draw. The match is then private and unrated. */
  seed?: string;
}

/** Each method rejects with a `JoinError` that says why. Of two joins at once, the later stays. */
export interface Connection {
  create<R extends Rules>(
    game: string | NamedGame<R>,
    settings?: MatchSettings<R>,
  ): Promise<LiveMatch<R>>;
  /** Joins a match that is waiting at the same table or, with none, with the same options; or creates one. */
  quickMatch<R extends Rules>(
    game: string | NamedGame<R>,
    settings?: MatchSettings<R>,
  ): Promise<LiveMatch<R>>;
  join<R extends Rules>(
    game: string | NamedGame<R>,
    id: string,
    settings?: JoinSettings,
  ): Promise<LiveMatch<R>>;
}

interface ConnectSettings {
  /** The site's root. */
  url: string | URL;
  /** A function is asked at each join and reconnection, and so can renew a token that expires. */
  token?: Token;
  /** @internal The site's pages have a start wait for them: see `tellPageState`. */
  page?: boolean;
}

export function connect({ url, token, page }: ConnectSettings): Connection {
  const endpoint = new Endpoint(url, token, page);
  const linkFor = (listener: LinkListener): SocketLink => new SocketLink(endpoint, listener);
  function matchmaking(method: "create" | "joinOrCreate"): Connection["create"] {
    return (game, { signal, ...settings } = {}) =>
      LiveMatch.open(named(game), linkFor, (link) =>
        link.create(method, named(game).name, settings, signal),
      );
  }
  return {
    create: matchmaking("create"),
    quickMatch: matchmaking("joinOrCreate"),
    join: (game, id, { spectate = false, signal } = {}) =>
      LiveMatch.open(named(game), linkFor, (link) => link.join(id, spectate, signal)),
  };
}

function named<R extends Rules>(game: string | NamedGame<R>): NamedGame<R> {
  return typeof game === "string" ? { name: game } : game;
}

/** A new identity. Keep its token: it is the only key to the player's seats and ratings. */
export async function newGuest(url: string | URL, name?: string): Promise<Guest> {
  return new Endpoint(url).ask("/api/guests", { name });
}
