import { setTimeout as sleep } from "node:timers/promises";
import { createRemoteJWKSet, jwtVerify, type errors, type JWTVerifyGetKey } from "jose";
import { Refusal, type Hooks } from "roomwright";

const { LOGIN_ISSUER, LOGIN_KEYS, BACKEND } = process.env as Record<string, string>;

const published = createRemoteJWKSet(new URL(LOGIN_KEYS), { cooldownDuration: 1000 });
// An unknown key may be one that the provider has just made: look again after the cooldown.
const keys: JWTVerifyGetKey = (header) =>
  published(header).catch(() => sleep(1100).then(() => published(header)));

export const identify: Hooks["identify"] = async ({ token = "" }) => {
  try {
    const { payload } = await jwtVerify(token, keys, { issuer: LOGIN_ISSUER, audience: "duel" });
    return { id: payload.sub!, name: payload.name as string };
  } catch (error) {
    if (/^ERR_(JW[ST]_|JWKS_NO_MATCH|JOSE_NOT)/.test((error as errors.JOSEError).code)) return;
    throw error; // The provider cannot be reached, which is not the player's fault.
  }
};

/** Asks your own backend, and throws unless it succeeds. */
async function backend(method: string, path: string[], body?: object) {
  const response = await fetch(`${BACKEND}/${path.map(encodeURIComponent).join("/")}`, {
    method,
    headers: { "content-type": "application/json" },
    body: body && JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`the backend answered ${response.status}`);
  return response;
}

export const seatData: Hooks["seatData"] = async ({ player }) => {
  const deck: number[] = await (await backend("GET", ["decks", player])).json();
  if (deck.length < 3) throw new Refusal("Put at least three cards in your deck.");
  return { deck };
};

export const onMatchEnd: Hooks["onMatchEnd"] = async ({ id, seats, outcome }) => {
  for (const { player, bot } of outcome.winners.map((seat) => seats[seat])) {
    // The match's id names the reward, so a second call gives no second reward.
    if (!bot) await backend("PUT", ["rewards", player, id], { coins: 10 });
  }
};

export const onTurn: Hooks["onTurn"] = ({ id, player, deadline }) =>
  backend("PUT", ["reminders", player, id], { deadline });
