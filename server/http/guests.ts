import { randomInt, subtle } from "node:crypto";
import { ServerError } from "@colyseus/core";
import { jwtVerify, SignJWT } from "jose";
import { newId } from "../../rooms/match/record.ts";
import type { Player } from "../../rooms/services.ts";
import type { Guest } from "../../schema/api.ts";
import { REFUSED } from "../../schema/protocol.ts";

const ADJECTIVES =
  "Amber Bold Brisk Calm Clever Dapper Eager Gentle Jolly Keen Lucky Merry Nimble Plucky Quiet Rapid Sly Sunny Swift Witty".split(
    " ",
  );
const ANIMALS =
  "Badger Bison Crane Falcon Ferret Fox Gecko Heron Ibex Koala Lemur Lynx Marten Newt Otter Panda Puffin Raven Stoat Wren".split(
    " ",
  );

/** Guests are stored nowhere: a token is a signed id and name, good on every process for ever. */
export interface Guests {
  /** A new guest or, given an id, the same one under a new name. */
  issue(name?: string, id?: string): Promise<Guest>;
  /** Throws a `ServerError` that says what is wrong with the token. */
  verify(token: string | undefined): Promise<Player>;
}

export async function createGuests(secret: Uint8Array): Promise<Guests> {
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await subtle.importKey("raw", secret, algorithm, false, ["sign", "verify"]);
  return {
    async issue(name = madeUpName(), id = newId()) {
      const claims = new SignJWT({ name }).setSubject(id).setProtectedHeader({ alg: "HS256" });
      return { id, name, token: await claims.sign(key) };
    },
    async verify(token) {
      if (!token) {
        throw new ServerError(REFUSED.badToken, "A token is needed. POST /api/guests gives one.");
      }
      try {
        const { payload } = await jwtVerify<{ name: string }>(token, key, {
          algorithms: ["HS256"],
        });
        return { id: payload.sub!, name: payload.name };
      } catch {
        throw new ServerError(REFUSED.badToken, "That token was not made by this server.");
      }
    },
  };
}

function madeUpName(): string {
  return `${ADJECTIVES[randomInt(ADJECTIVES.length)]} ${ANIMALS[randomInt(ANIMALS.length)]}`;
}
