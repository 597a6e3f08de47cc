import { matchMaker, ServerError } from "@colyseus/core";
import { z } from "zod";
import { authContextOf } from "../../rooms/colyseus/matchmaker.ts";
import type { Listing } from "../../match/listing.ts";
import type { RoomServices } from "../../rooms/services.ts";
import { nameShape } from "../../match/text.ts";
import * as shapes from "../../schema/api.ts";
import type { ListedMatch, SiteInfo } from "../../schema/api.ts";
import type { Limits } from "../limits.ts";
import type { Catalog } from "../loader/catalog.ts";
import type { Library } from "../loader/library.ts";
import type { Projector } from "../replays/projector.ts";
import { filmRoute, refuseNoBuild } from "./film-route.ts";
import type { Store } from "../../store/store.ts";
import type { AddressLimiter } from "./address-limits.ts";
import { summaryFor } from "./disclosure.ts";
import type { Guests } from "./guests.ts";
import { MATCHMAKE, matchmakingRoute } from "./matchmaking.ts";
import { playOnRoute } from "./play-on-route.ts";
import { replayRoute } from "./replay-route.ts";
import { route, type Operation, type Route } from "./route.ts";
import { seatCalls } from "./seat-calls.ts";
import { seatRoutes } from "./seat-routes.ts";
import { unfinishedOf } from "./unfinished.ts";

const PAGE = 50;
/** Of each game and phase, so that a busy game crowds no other out. */
const MAX_LISTED = 25;
const LISTING_CACHE_MS = 250;

export const HEALTH = {
  method: "get",
  path: "/healthz",
  name: "getHealth",
  summary: "Whether this process is well.",
  answer: shapes.healthShape,
  refusals: { 503: "It is not, and `trouble` says why." },
  refusal: shapes.healthShape,
} as const satisfies Operation;

export interface ApiParts {
  services: RoomServices;
  store: Store;
  catalog: Catalog;
  library: Library;
  projector: Projector;
  limits: Limits;
  limiter: AddressLimiter;
  /** Present in a cluster: why Redis cannot be used, while it cannot. */
  redisTrouble?: () => string | undefined;
  /** Absent where the application has its own login. */
  guests?: Guests;
  /** In a cluster, where reading every listing would cost too much: at least these. */
  newestListings?: (games: string[], most: number) => Promise<unknown[]>;
  site(): Omit<SiteInfo, "notice" | "stalled">;
}

/** All that is below `/api` and `/matchmake`. */
export function apiRoutes(parts: ApiParts): Route[] {
  let description: object | undefined;
  const all: Route[] = [
    ...siteRoutes(parts),
    ...playerRoutes(parts),
    ...matchRoutes(parts),
    filmRoute(parts),
    playOnRoute(parts.services, parts.store, parts.library),
    ...seatRoutes({ ...parts, ask: seatCalls(parts.services, parts.store) }),
    route({
      method: "get",
      path: "/api/openapi.json",
      name: "getOpenApi",
      summary: "This description.",
      public: true,
      answer: z.record(z.string(), z.unknown()),
      async handle({ request }) {
        // Loaded late, since most servers are never asked.
        const { baseAddressOf, describeApi } = await import("./openapi.ts");
        description ??= describeApi([...routes, MATCHMAKE, HEALTH]);
        return { ...description, servers: [{ url: baseAddressOf(request) }] };
      },
    }),
  ];
  // Behind an application's login, reading takes it too.
  const routes = all.map((each): Route =>
    parts.guests || each.public ? each : { ...each, token: "needed" },
  );
  return [...routes, matchmakingRoute(parts.redisTrouble)];
}

function siteRoutes({ services, store, catalog, site }: ApiParts): Route[] {
  return [
    route({
      method: "get",
      path: "/api/site",
      name: "getSite",
      summary: "The operator's notice, and how the server stands.",
      public: true,
      answer: shapes.siteInfoShape,
      handle: () => ({
        ...site(),
        notice: services.notice,
        stalled: store.trouble() !== undefined,
      }),
    }),
    route({
      method: "get",
      path: "/api/games",
      name: "listGames",
      summary: "The games that this server offers.",
      public: true,
      answer: z.array(shapes.gameInfoShape),
      handle: () => [...catalog.values()].map(({ info }) => info),
    }),
    route({
      method: "get",
      path: "/api/leaderboards/:game",
      name: "getLeaderboard",
      summary: `The top ${PAGE} of a game.`,
      query: z.object({
        kind: z.string().optional().describe("One of the game's `kinds`. Default: its first."),
      }),
      answer: z.array(shapes.rankingShape),
      refusals: { 404: "There is no such game, or it has no such kind of rating." },
      handle({ params, query }) {
        const info = catalog.get(params.game)?.info;
        if (!info) throw new ServerError(404, "There is no such game.");
        const { kind = info.kinds[0] } = query;
        if (!info.kinds.includes(kind)) {
          throw new ServerError(
            404,
            `There is no such kind. Choose from: ${info.kinds.join(", ")}.`,
          );
        }
        return store.leaderboard(
          info.name,
          info.leaderboard,
          PAGE,
          kind === info.kinds[0] ? undefined : kind,
        );
      },
    }),
  ];
}

function playerRoutes({ store, guests }: ApiParts): Route[] {
  const noGuests = { 403: "This site has its own login, and no guests." };
  function guestsOrRefuse(): Guests {
    if (guests) return guests;
    throw new ServerError(403, noGuests[403]);
  }

  return [
    route({
      method: "post",
      path: "/api/guests",
      name: "createGuest",
      summary: "A new player, with the token that stands for them.",
      public: true,
      body: z.object({ name: nameShape.optional() }),
      makes: () => "guests",
      answer: shapes.guestShape,
      refusals: noGuests,
      handle: ({ body }) => guestsOrRefuse().issue(body.name),
    }),
    route({
      method: "get",
      path: "/api/me",
      name: "getMe",
      summary: "The caller, and their unfinished matches, most urgent first.",
      token: "needed",
      answer: shapes.meShape,
      async handle({ player: { id, name } }) {
        return { id, name, unfinished: await unfinishedOf(store, id) };
      },
    }),
    route({
      method: "patch",
      path: "/api/me",
      name: "rename",
      summary: "Gives the caller a new name, under all their tokens.",
      token: "needed",
      body: z.object({ name: nameShape }),
      answer: shapes.guestShape,
      refusals: noGuests,
      handle: ({ player, body }) => guestsOrRefuse().rename(player, body.name),
    }),
    route({
      method: "post",
      path: "/api/me/revoke",
      name: "revokeTokens",
      summary: "Ends all the caller's tokens, this one too, and gives a new one.",
      token: "unchecked",
      body: z.object({
        key: z
          .string()
          .min(16)
          .max(128)
          .optional()
          .describe("A random secret. If the reply is lost, the same request gets it again."),
      }),
      answer: shapes.guestShape,
      refusals: { 401: "The token is missing or wrong.", ...noGuests },
      handle: ({ request, body }) =>
        guestsOrRefuse().revoke(authContextOf(request).token, body.key),
    }),
    route({
      method: "get",
      path: "/api/players/:id",
      name: "getPlayer",
      summary: `A player's ratings, and ${PAGE} of their finished matches.`,
      token: "optional",
      query: z.object({
        before: z.coerce.number().int().min(0).optional().describe("An `endedAt`, for older ones."),
      }),
      answer: shapes.profileShape,
      refusals: { 404: "That player has played no match here." },
      async handle({ player: me, params: { id }, query: { before } }) {
        const withPrivate = me?.id === id;
        const [rankings, history] = await Promise.all([
          store.rankingsOf(id),
          store.historyOf(id, { withPrivate, before, limit: PAGE + 1 }),
        ]);
        const name = withPrivate ? me.name : await store.nameOf(id);
        if (name === undefined && before === undefined) {
          throw new ServerError(404, "That player has played no match here.");
        }
        return {
          id,
          name: name ?? "",
          standings: rankings,
          history: history.slice(0, PAGE),
          older: history.length > PAGE,
        };
      },
    }),
  ];
}

function matchRoutes({ store, catalog, library, newestListings }: ApiParts): Route[] {
  const listed = cached(LISTING_CACHE_MS, () =>
    listMatches(
      newestListings?.([...catalog.keys()], MAX_LISTED) ?? matchMaker.query(),
      // While the store is away, no sleeper could be woken.
      store.listedAsleep(MAX_LISTED * catalog.size).catch(() => []),
    ),
  );
  return [
    route({
      method: "get",
      path: "/api/matches",
      name: "listMatches",
      summary: "The newest public matches that are open or being played.",
      query: z.object({ game: z.string().optional() }),
      answer: z.array(shapes.listedMatchShape),
      async handle({ query: { game } }) {
        return (await listed()).filter((match) => (game ?? match.game) === match.game);
      },
    }),
    route({
      method: "get",
      path: "/api/matches/:id",
      name: "getMatch",
      summary: "Who plays in a match, and how it stands or ended.",
      token: "optional",
      answer: shapes.matchSummaryShape,
      refusals: { 404: "There is no such match." },
      async handle({ player, params }) {
        const summary = await store.summary(params.id);
        if (!summary) throw new ServerError(404, "There is no such match.");
        return summaryFor(player, summary);
      },
    }),
    route({
      method: "get",
      path: "/api/matches/:id/module",
      name: "getModule",
      summary: "The module that draws a match: the newest that was built with its rules.",
      token: "optional",
      answer: z.object({
        module: z.string().optional().describe("Relative to the site's root."),
        build: z.string().optional().describe("The build that the match is played by now."),
      }),
      refusals: { 404: "There is no such match.", 409: "This server does not have its rules." },
      async handle({ params }) {
        const summary = await store.summary(params.id);
        if (!summary) throw new ServerError(404, "There is no such match.");
        return library.moduleOf(summary).catch(refuseNoBuild);
      },
    }),
    replayRoute(store),
  ];
}

async function listMatches(
  reading: Promise<unknown[]>,
  sleeping: Promise<ListedMatch[]>,
): Promise<ListedMatch[]> {
  const [rooms, asleep] = await Promise.all([reading, sleeping]).catch(unlisted);
  const awake = (rooms as Partial<Listing>[]).flatMap(({ metadata }) => metadata?.listed ?? []);
  // One that is just waking or falling asleep is in both.
  const matches = [...new Map([...asleep, ...awake].map((match) => [match.id, match])).values()];
  matches.sort((a, b) => b.createdAt - a.createdAt);
  const counts = new Map<string, number>();
  return matches.filter(({ game, phase }) => {
    const count = (counts.get(`${game} ${phase}`) ?? 0) + 1;
    counts.set(`${game} ${phase}`, count);
    return count <= MAX_LISTED;
  });
}

/** However many pages poll, the work is done at most once in `ms`. */
function cached<Value>(ms: number, make: () => Promise<Value>): () => Promise<Value> {
  let value: Promise<Value>;
  let madeAt = -Infinity;
  return () => {
    if (performance.now() - madeAt > ms) [value, madeAt] = [make(), performance.now()];
    return value;
  };
}

function unlisted(): never {
  throw new ServerError(503, "Matches cannot be listed just now. Try again.");
}
