import { createHash, randomInt, randomUUID } from "node:crypto";
import { ServerError } from "@colyseus/core";
import { createSigner, createVerifier } from "fast-jwt";
import { newId } from "../../match/ids.ts";
import type { Player } from "../../rooms/services.ts";
import type { Guest } from "../../schema/api.ts";
import { REFUSALS } from "../../rules/text/refusals.ts";
import { REFUSED } from "../../schema/protocol.ts";
import type { Account, Players } from "../../store/players.ts";
import { Refusing } from "./errors.ts";

const ADJECTIVES =
  "Amber Bold Brisk Calm Clever Dapper Eager Gentle Jolly Keen Lucky Merry Nimble Plucky Quiet Rapid Sly Sunny Swift Witty".split(
    " ",
  );
const ANIMALS =
  "Badger Bison Crane Falcon Ferret Fox Gecko Heron Ibex Koala Lemur Lynx Marten Newt Otter Panda Puffin Raven Stoat Wren".split(
    " ",
  );

const REMEMBERED_TOKENS = 1000;

/**
 * A token is a signed id, name and generation, good on every process. A guest is stored only from
 * their first rename or revocation on, and then the store has the last word on both.
 */
export interface Guests {
  issue(name?: string): Guest;
  /** Throws a `ServerError` that says what is wrong with the token. */
  verify(token: string | undefined): Promise<Player>;
  rename: (player: Player, name: string) => Promise<Guest>;
  /**
   * Ends all the player's tokens, and gives a new one. The ended token gets that one again with the
   * same `key`, which a thief of the token lacks.
   */
  revoke(token: string | undefined, key?: string): Promise<Guest>;
}

interface Claims {
  sub: string;
  name: string;
  /** Absent for the first. */
  generation?: number;
}

/** `changed` hears of each account that this process has renamed or revoked. */
export function createGuests(
  store: Players & { tokenKey: Uint8Array },
  changed: (account: Account) => void,
): Guests {
  // Synchronous, since a trip to WebCrypto's threads costs ten times the hash.
  const key = Buffer.from(store.tokenKey);
  const header = { alg: "HS256", typ: undefined };
  const tokenOf = createSigner({ key, algorithm: "HS256", header, noTimestamp: true });
  const claimsOf = createVerifier({ key, algorithms: ["HS256"] });
  /** A program shows its token with every request. The library's own cache would hash it each time. */
  const holders = new Map<string, Account>();

  function remember(token: string, holder: Account): Account {
    if (holders.size >= REMEMBERED_TOKENS) holders.clear();
    holders.set(token, holder);
    return holder;
  }

  function sign({ id, name, generation = 0 }: Player): Guest {
    const claims: Claims = { name, generation: generation || undefined, sub: id };
    const token = tokenOf(claims);
    remember(token, { id, name, generation });
    return { id, name, token };
  }

  /** What a token says, whether or not it has been revoked. */
  function holderOf(token: string | undefined): Account {
    if (!token) {
      throw new ServerError(REFUSED.badToken, "A token is needed. POST /api/guests gives one.");
    }
    const known = holders.get(token);
    if (known) return known;
    try {
      const { sub, name, generation = 0 } = claimsOf(token) as Claims;
      return remember(token, { id: sub, name, generation });
    } catch {
      throw new ServerError(REFUSED.badToken, "That token was not made by this server.");
    }
  }

  return {
    issue: (name = madeUpName()) => sign({ id: newId(), name }),
    async verify(token) {
      const { id, name, generation } = holderOf(token);
      const account = await store.account(id).catch(storeIsAway);
      if (!account) return { id, name };
      if (generation >= account.generation) return { ...account };
      throw new Refusing(REFUSED.badToken, REFUSALS.signedOut);
    },
    async rename(player, name) {
      changed(await store.rename(player.id, name).catch(storeIsAway));
      // The caller's own generation, which may have been revoked a moment ago.
      return sign({ ...player, name });
    },
    async revoke(token, key = randomUUID()) {
      const receipt = createHash("sha256").update(key).digest("base64url");
      const account = await store.revoke(holderOf(token), receipt).catch(storeIsAway);
      if (!account) throw new Refusing(REFUSED.badToken, REFUSALS.signedOut);
      changed(account);
      return sign(account);
    },
  };
}

function storeIsAway(): never {
  throw new ServerError(503, "The server cannot save matches or players just now. Try again.");
}

function madeUpName(): string {
  return `${ADJECTIVES[randomInt(ADJECTIVES.length)]} ${ANIMALS[randomInt(ANIMALS.length)]}`;
}
