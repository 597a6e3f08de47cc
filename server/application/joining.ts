// The hooks that a request waits for. Their own errors may hold secrets, and reach only the log.
import { ServerError, type AuthContext } from "@colyseus/core";
import type { Application, Player, RoomServices } from "../../rooms/services.ts";
import { MAX_NAME_LENGTH } from "../../match/text.ts";
import { sentence } from "../../rules/text/complaint.ts";
import { printable } from "../../rules/text/printable.ts";
import { Refusal } from "../../rules/text/refusal.ts";
import { REFUSED } from "../../schema/protocol.ts";
import { isOwnOrigin } from "../http/origins.ts";
import type { HookCalls } from "./calls.ts";
import type { Hooks, Identity } from "./hooks.ts";

const PLAYER_ID = /^[\w.:@|-]{1,128}$/;
const MAX_SEAT_DATA_BYTES = 64 * 1024;

/** Throws a `Refusal` for a bad id, and makes any name fit. */
export function playerFrom({ id, name }: Identity): Player {
  if (typeof id !== "string" || !PLAYER_ID.test(id)) {
    throw new Refusal("A player's id is a string of 1 to 128 letters, digits and _ . : @ | -");
  }
  return { id, name: printable(`${name ?? ""}`.trim().slice(0, MAX_NAME_LENGTH)) || "Player" };
}

export function ownLogin(
  identify: NonNullable<Hooks["identify"]>,
  calls: HookCalls,
  ms: number,
): RoomServices["identify"] {
  return async (token, context) => {
    const player = await calls
      .call("identify", ms, {}, async () => {
        const identity = await identify({ token, headers: trustedHeaders(context) });
        return identity && playerFrom(identity);
      })
      .catch(() => {
        throw new ServerError(503, "The login could not be checked. Try again.");
      });
    if (!player) throw new ServerError(REFUSED.badToken, "Sign in to play.");
    return player;
  };
}

/** Colyseus lets every origin send cookies and read the answer, so any page could act as a player. */
function trustedHeaders(context: AuthContext): Headers {
  const headers = new Headers(context.headers);
  if (!isOwnOrigin((name) => headers.get(name) ?? undefined)) headers.delete("cookie");
  return headers;
}

export function seatDataFrom(
  seatData: NonNullable<Hooks["seatData"]>,
  calls: HookCalls,
  ms: number,
): Application["seatData"] {
  return (player, game) =>
    calls
      .call("seatData", ms, { player, game }, async () => asJson(await seatData({ player, game })))
      .catch((error: unknown) => {
        const message =
          error instanceof Refusal
            ? sentence(error.message)
            : "Your seat could not be prepared. Try again later.";
        throw new ServerError(REFUSED.forbidden, message);
      });
}

/** The data as the journal will give it back, and out of the application's reach. */
function asJson(data: unknown): unknown {
  const text = JSON.stringify(data) as string | undefined;
  if (text === undefined) return undefined;
  const bytes = Buffer.byteLength(text);
  if (bytes <= MAX_SEAT_DATA_BYTES) return JSON.parse(text);
  throw new RangeError(`it gave ${bytes} bytes of JSON, and may give ${MAX_SEAT_DATA_BYTES}`);
}
