import { ServerError, type AuthContext } from "@colyseus/core";
import { tableKeyOf } from "../match/listing.ts";
import { paceOf } from "../match/lobby.ts";
import type { Player } from "../match/match.ts";
import { isArena } from "../rules/contract.ts";
import { isRecord } from "../rules/data.ts";
import { parseOptions } from "../rules/options.ts";
import { parseOrRefuse } from "../rules/text/complaint.ts";
import { Refusal } from "../rules/text/refusal.ts";
import { REFUSED } from "../schema/protocol.ts";
import { divert, matchmakingMethodOf } from "./colyseus/matchmaker.ts";
import type { Game } from "../match/game.ts";
import { newId } from "../match/ids.ts";
import {
  createShape,
  joinShape,
  keyOfTable,
  matchmakingKey,
  type CreateSettings,
} from "../match/record.ts";
import type { RoomServices } from "./services.ts";

/** A client's settings once `admit` has checked them and added what only the server may say. */
export interface Admitted extends CreateSettings {
  /** The one field that matchmaking filters by. */
  key?: string;
  creator?: string;
  address?: string;
  method?: string;
}

/** Runs before matchmaking, and rewrites `settings` in place, since Colyseus passes it on. */
export async function admit(
  services: RoomServices,
  game: Game,
  token: string | undefined,
  settings: unknown,
  context: AuthContext,
): Promise<Player> {
  const player = await services.identify(token, context);
  const method = matchmakingMethodOf(context);
  const turn = services.scheduler.turn(player.id);
  if (turn) await turn;
  if (!isRecord(settings))
    throw new ServerError(REFUSED.badRequest, "Bad settings: expected an object.");
  const shape = method === "joinById" ? joinShape : createShape;
  const admitted: Admitted = await refusingAsBad(async () =>
    parseOrRefuse("settings", shape, settings),
  );
  const isQuick = method === "joinOrCreate" || method === "join";
  if (isQuick && admitted.table && !admitted.spectate) {
    const own = (await services.tablesOf(player.id)).find(
      (record) =>
        record.header.game === game.name && keyOfTable(record) === matchmakingKey(admitted),
    );
    if (own) divert(context, own.id);
  }
  if (method !== "joinById") {
    admitted.creator = player.id;
    admitted.address = services.addressOf(context);
    // Colyseus's own route, beside a mounted server, knows no limit on addresses.
    if (context.req && admitted.address === undefined) {
      const advice = "End the server's address with the path at which the games are mounted.";
      throw new ServerError(REFUSED.forbidden, advice);
    }
    await services.allowNewMatch(player, admitted.address);
  }
  if (isQuick) {
    const run = (): [key: string, maySleep: boolean] => {
      const options = parseOptions(game.rules, admitted.options);
      return [
        matchmakingKey(admitted, options),
        !!admitted.table || isArena(game.rules) || paceOf(game, options) === "slow",
      ];
    };
    const [key, maySleep] = await refusingAsBad(() => services.guard({ owner: player.id, run }));
    admitted.key = key || newId();
    if (maySleep) await services.wakeTable(tableKeyOf(game.name, admitted.key));
  }
  for (const field in settings) delete settings[field];
  Object.assign(settings, admitted, { method });
  return { ...player };
}

/** Turns a `Refusal` into the error that Colyseus passes to the client. */
export function refusingAsBad<Value>(attempt: () => Promise<Value>): Promise<Value> {
  return attempt().catch((error: unknown) => {
    throw error instanceof Refusal ? new ServerError(REFUSED.badRequest, error.message) : error;
  });
}
