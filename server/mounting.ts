import { matchMaker, Server, ServerError, type AuthContext } from "@colyseus/core";
import type { Router } from "express";
import { printable } from "../rules/refusal.ts";
import { isVisible, MAX_NAME_LENGTH } from "../rooms/text.ts";
import { REFUSED } from "../schema/protocol.ts";
import { answerErrors } from "./http/errors.ts";
import { createLog, type Logger } from "./log.ts";
import { matchmakingRoutes } from "./http/matchmaking.ts";
import type { MountedGames, MountSettings } from "./mount.ts";
import type { Identify } from "./room-services.ts";
import { createService } from "./service.ts";

const PLAYER_ID = /^[\w.:@|-]{1,128}$/;

export async function mountGames(settings: MountSettings): Promise<MountedGames> {
  const { app, server, path = "/games", games, data = "data", fsync, maps } = settings;
  if (!(server instanceof Server)) {
    throw new TypeError(
      "mount() needs the Server of the same @colyseus/core as Roomwright's, imported as an ES module: see `npm ls @colyseus/core`",
    );
  }
  const log = createLog(settings.logLevel);
  const identify = settings.identify && ownLogin(settings.identify, log);
  const { publicAddress } = server.options;
  await matchMaker.onReady;
  const service = await createService({ games, data, fsync, maps, identify, publicAddress }, log);
  // Matchmaking is below the path too, so that one address is all that a client needs.
  (app as Router).use(path, matchmakingRoutes(), answerErrors(log), service.router);
  await service.recover();
  return { stop: () => service.stop() };
}

function ownLogin(identify: NonNullable<MountSettings["identify"]>, log: Logger): Identify {
  return async (token, context) => {
    let player;
    try {
      player = await identify({ token, headers: trustedHeaders(context) });
      if (player && !(typeof player.id === "string" && PLAYER_ID.test(player.id))) {
        throw new TypeError("an id is 1 to 128 letters, digits and _ . : @ | -");
      }
    } catch (error) {
      // Colyseus would send the error's own message to the client.
      log.error({ err: error }, "identify() failed");
      throw new ServerError(503, "The login could not be checked. Try again.");
    }
    if (!player) throw new ServerError(REFUSED.badToken, "Sign in to play.");
    const name = printable(`${player.name ?? ""}`.trim().slice(0, MAX_NAME_LENGTH));
    return { id: player.id, name: isVisible(name) ? name : "Player" };
  };
}

/** Colyseus lets every origin send cookies and read the answer, so any page could act as a player. */
function trustedHeaders(context: AuthContext): Headers {
  const headers = new Headers(context.headers);
  const origin = headers.get("origin");
  const hosts = [headers.get("host"), headers.get("x-forwarded-host")];
  const isOwn =
    origin === null ||
    headers.get("sec-fetch-site") === "same-origin" ||
    (URL.canParse(origin) && hosts.includes(new URL(origin).host));
  if (!isOwn) headers.delete("cookie");
  return headers;
}
