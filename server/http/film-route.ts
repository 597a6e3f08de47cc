import { ServerError } from "@colyseus/core";
import { z } from "zod";
import { editionOf } from "../../rules/contract.ts";
import type { Store } from "../../store/store.ts";
import { NoBuild, type Library } from "../loader/library.ts";
import type { Projector } from "../replays/projector.ts";
import { FOR_ITS_PLAYERS, journalFor } from "./disclosure.ts";
import { JSON_TYPE } from "./errors.ts";
import { hangUpOf, route, type Route } from "./route.ts";
import { Slots } from "./slots.ts";

/** Each may hold a whole journal. One address gets half of them at most. */
const MAX_AT_ONCE = 2;

interface FilmParts {
  store: Store;
  library: Library;
  projector: Projector;
}

/** Answers 409 where a match's rules are not to be had. */
export function refuseNoBuild(error: unknown): never {
  if (!(error instanceof NoBuild)) throw error;
  throw new ServerError(409, `This match cannot be shown, since ${error.message}.`);
}

export function filmRoute({ store, library, projector }: FilmParts): Route {
  const slots = new Slots(MAX_AT_ONCE);
  return route({
    method: "get",
    path: "/api/matches/:id/film",
    name: "getFilm",
    summary:
      "A finished match as the server plays it, for a client that lacks its rules: its outline or, with `from`, what is seen at the next positions. An empty list means to ask again.",
    token: "optional",
    query: z.object({
      from: z.coerce.number().int().min(0).optional().describe("In steps since the start."),
      seat: z.coerce.number().int().min(0).optional().describe("Default: a spectator."),
    }),
    answer: "application/json",
    refusals: {
      403: FOR_ITS_PLAYERS,
      404: "There is no such finished match.",
      409: "This server cannot play it.",
    },
    async handle({ player, address, params: { id }, query: { from, seat }, response }) {
      const json = await slots.run(address, hangUpOf(response), async () => {
        const match = await journalFor(player, id, store);
        if (!match) throw new ServerError(404, "There is no such finished match.");
        const { header } = match.record;
        const built = await library.gameOf({ id, ...header }).catch(refuseNoBuild);
        const game = editionOf(built, header.version);
        if (!game) throw new ServerError(409, "This server does not have that match's rules.");
        const eyes = seat ?? "spectator";
        return projector.show(game, match, from === undefined ? undefined : { from, eyes });
      });
      response.setHeader("Content-Type", JSON_TYPE).end(json);
    },
  });
}
