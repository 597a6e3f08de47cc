import { createAuthContext, matchMaker, ServerError } from "@colyseus/core";
import { json, Router, type Request } from "express";
import { z } from "zod";
import { parseOrRefuse } from "../../rules/refusal.ts";
import { makeReplayFile } from "../../rules/replay/file.ts";
import type { RoomServices, Player } from "../../rooms/services.ts";
import type { Listing } from "../../rooms/seats/roster.ts";
import { nameShape } from "../../rooms/text.ts";
import type { ListedMatch, Me, Profile, SiteInfo } from "../../schema/api.ts";
import type { Catalog } from "../loader/catalog.ts";
import type { Guests } from "./guests.ts";
import type { Store } from "../store/store.ts";

const BODY_BYTES = 4096;
const PAGE = 50;
/** Of each game and phase, so that a busy game crowds no other out. */
const MAX_LISTED = 25;
const LISTING_CACHE_MS = 250;

const guestBody = z.object({ name: nameShape.optional() });
const renameBody = z.object({ name: nameShape });
const listingQuery = z.object({ game: z.string().optional() });
const historyQuery = z.object({ before: z.coerce.number().int().min(0).optional() });

interface ApiParts {
  host: RoomServices;
  store: Store;
  catalog: Catalog;
  /** Absent where the application has its own login. */
  guests?: Guests;
  site(): Omit<SiteInfo, "notice" | "stalled">;
}

export function apiRoutes({ host, store, catalog, guests, site }: ApiParts): Router {
  const api = Router();
  const listed = cached(LISTING_CACHE_MS, listMatches);

  function asker(request: Request): Promise<Player> {
    const headers = request.headers as Record<string, string | undefined>;
    const context = createAuthContext({ headers, req: request });
    return host.identify(context.token, context);
  }

  function guestsOrRefuse(): Guests {
    if (guests) return guests;
    throw new ServerError(403, "This site has its own login, and no guests.");
  }

  api.use(json({ limit: BODY_BYTES, type: () => true }), (_request, response, next) => {
    response.set("Cache-Control", "no-store");
    next();
  });
  // No id holds anything else, and a database may refuse some characters with an error.
  api.param("id", (_request, _response, next, id: string) => {
    next(
      /^[\x21-\x7e]{1,128}$/.test(id) ? undefined : new ServerError(404, "There is no such id."),
    );
  });

  api.get("/site", (_request, response) => {
    const stalled = store.trouble() !== undefined;
    response.json({ ...site(), notice: host.notice, stalled } satisfies SiteInfo);
  });

  api.get("/games", (_request, response) => {
    response.json([...catalog.values()].map(({ info }) => info));
  });

  api.post("/guests", async (request, response) => {
    const { name } = parseOrRefuse("guest", guestBody, request.body ?? {});
    response.json(await guestsOrRefuse().issue(name));
  });

  api.get("/me", async (request, response) => {
    const { id, name } = await asker(request);
    response.json({ id, name, unfinished: await store.unfinishedOf(id, PAGE) } satisfies Me);
  });

  api.patch("/me", async (request, response) => {
    const { id } = await asker(request);
    const { name } = parseOrRefuse("guest", renameBody, request.body);
    const guest = await guestsOrRefuse().issue(name, id);
    await store.rename(id, name);
    response.json(guest);
  });

  api.get("/matches", async (request, response) => {
    const { game } = parseOrRefuse("query", listingQuery, request.query);
    response.json((await listed()).filter((match) => (game ?? match.game) === match.game));
  });

  api.get("/matches/:id", async (request, response) => {
    const summary = await store.summary(request.params.id);
    if (!summary) throw new ServerError(404, "There is no such match.");
    response.json(summary);
  });

  api.get("/matches/:id/replay", async (request, response) => {
    const match = await store.finished(request.params.id);
    if (!match) {
      if (!(await store.summary(request.params.id))) {
        throw new ServerError(404, "There is no such match.");
      }
      throw new ServerError(409, "The match is not over, and its replay would show its secrets.");
    }
    const { id, createdAt, header } = match.record;
    response.attachment(`${header.game}-${id}.jsonl`).type("text/plain");
    response.send(makeReplayFile({ ...match, id, createdAt, header }));
  });

  api.get("/leaderboards/:game", async (request, response) => {
    const info = catalog.get(request.params.game)?.info;
    if (!info) throw new ServerError(404, "There is no such game.");
    response.json(await store.leaderboard(info.name, info.leaderboard, PAGE));
  });

  api.get("/players/:id", async (request, response) => {
    const { id } = request.params;
    const { before } = parseOrRefuse("query", historyQuery, request.query);
    const me = await asker(request).catch(() => undefined);
    const withPrivate = me?.id === id;
    const [standings, history] = await Promise.all([
      store.standingsOf(id),
      store.historyOf(id, { withPrivate, before, limit: PAGE }),
    ]);
    const seat = history[0]?.seats.find(({ player }) => player === id);
    const name = withPrivate ? me.name : (standings[0]?.name ?? seat?.name);
    if (name === undefined && before === undefined) {
      throw new ServerError(404, "That player has finished no public match.");
    }
    response.json({ id, name: name ?? "", standings, history } satisfies Profile);
  });

  api.use(() => {
    throw new ServerError(404, "There is no such route.");
  });
  return api;
}

async function listMatches(): Promise<ListedMatch[]> {
  const rooms = (await matchMaker.query().catch(unlisted)) as Partial<Listing>[];
  const matches = rooms.flatMap(({ metadata }) => metadata?.listed ?? []);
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
