import { Client } from "@colyseus/sdk";
import type { OptionsOf, Rules } from "../../rules/contract.ts";
import type { Guest } from "../../schema/api.ts";
import { JoinError, type Endpoint } from "./link.ts";
import { LiveMatch, type NamedRules } from "./live-match.ts";

export interface MatchSettings<R extends Rules = Rules> {
  options?: Partial<OptionsOf<R>>;
  private?: boolean;
  /** Those who give the same name meet. */
  table?: string;
  /** Fixes every random draw. The match is then private and unrated. */
  seed?: string;
  /** Hosts without a seat. */
  spectate?: boolean;
}

/** Each method rejects with a `JoinError` that says why. */
export interface Connection {
  create<R extends Rules>(game: NamedRules<R>, settings?: MatchSettings<R>): Promise<LiveMatch<R>>;
  /** Joins a match that is waiting with the same table and options, or creates one. */
  quickMatch<R extends Rules>(
    game: NamedRules<R>,
    settings?: MatchSettings<R>,
  ): Promise<LiveMatch<R>>;
  join<R extends Rules>(
    game: NamedRules<R>,
    id: string,
    settings?: { spectate?: boolean },
  ): Promise<LiveMatch<R>>;
}

interface ConnectSettings {
  /** The site's root. */
  url: string | URL;
  /** A function is asked at each join and reconnection, and so can renew a token that expires. */
  token?: string | (() => string | Promise<string>);
  /** @internal The site's pages have a start wait for them: see `tellPageState`. */
  page?: boolean;
}

export function connect({ url, token, page }: ConnectSettings): Connection {
  const client = new Client(String(url));
  async function sdk(): Promise<Client> {
    if (token) client.auth.token = typeof token === "string" ? token : await token();
    return client;
  }
  const endpoint: Endpoint = { sdk, root: rootOf(url), page };
  return {
    create: (game, settings = {}) =>
      LiveMatch.open(endpoint, game, (link) => link.create("create", game.name, settings)),
    quickMatch: (game, settings = {}) =>
      LiveMatch.open(endpoint, game, (link) => link.create("joinOrCreate", game.name, settings)),
    join: (game, id, { spectate = false } = {}) =>
      LiveMatch.open(endpoint, game, (link) => link.join(id, spectate)),
  };
}

/** A new identity. Keep its token: it is the only key to the player's seats and ratings. */
export async function newGuest(url: string | URL, name?: string): Promise<Guest> {
  const response = await fetch(new URL("api/guests", rootOf(url)), {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ name }),
  });
  const body = (await response.json().catch(() => ({}))) as Guest & { error?: string };
  if (!response.ok) throw new JoinError(response.status, body.error ?? response.statusText);
  return body;
}

function rootOf(url: string | URL): string {
  return String(url).replace(/^ws/, "http").replace(/\/?$/, "/");
}
