import { matchMaker, ServerError, type IRoomCache } from "@colyseus/core";
import {
  NoSuchRoom,
  Unanswered,
  type Inspection,
  type RoomServices,
} from "../../rooms/services.ts";
import type { Refused } from "../../rules/text/refusals.ts";
import { Refusal } from "../../rules/text/refusal.ts";
import type { Service } from "../service.ts";

/** Every process keeps the bans in memory. */
const MAX_BANS = 10_000;
const MAX_WOKEN = 1000;

/** The newest rooms, newest first, and how many there are in all. */
export type Census = (most: number) => Promise<{ rooms: IRoomCache[]; count: number }>;

const localCensus: Census = async (most) => {
  const rooms = await matchMaker.query({}, { createdAt: -1 });
  return { rooms: rooms.slice(0, most), count: rooms.length };
};

/** What an operator can see and do, on whichever process holds the match, which is woken if need be. */
export interface Operator {
  census: Census;
  inspect(match: string): Promise<Inspection>;
  /** Ends it as `stopped`, with no result and no change of ratings. */
  end(match: string): Promise<void>;
  remove(match: string, player: string): Promise<void>;
  /** `match` says where to find someone who has only ever watched. */
  ban(player: string, reason: string, match?: string): Promise<void>;
  unban(player: string): Promise<void>;
  /** An empty text takes the notice down. */
  post(text: string): Promise<void>;
}

export function createOperator(
  { roomServices: services, store, moderation }: Service,
  census = localCensus,
): Operator {
  const noAnswer = (message: string) => (): never => {
    throw new ServerError(503, message);
  };
  const noRedis = noAnswer("Redis is away, so the matches cannot be found just now.");

  const call: RoomServices["call"] = (match, method, args) =>
    services.call(match, method, args).catch((error: unknown) => {
      if (error instanceof NoSuchRoom) throw new ServerError(404, "No server has that match.");
      if (!(error instanceof Unanswered)) throw error;
      throw new ServerError(
        503,
        "The match's process has not answered. Look again before you repeat this.",
      );
    });

  async function change(changing: Promise<Refused | undefined>): Promise<void> {
    const refusal = await changing;
    if (refusal) throw new ServerError(409, refusal.message);
  }

  async function decide(storing: Promise<void>, fields: object, message: string): Promise<void> {
    await storing;
    services.log.info(fields, message);
    await moderation.refresh(services);
  }

  async function isKnown(player: string, match: string | undefined): Promise<boolean> {
    const stored = await Promise.all([
      store.unfinishedOf(player, 1),
      store.historyOf(player, { withPrivate: true, limit: 1 }),
      store.rankingsOf(player),
    ]);
    if (stored.some(({ length }) => length > 0)) return true;
    const visitors = [...services.rooms.values()].flatMap(({ driver }) => driver.match.visitors);
    if (visitors.some((visitor) => visitor.player.id === player)) return true;
    if (match === undefined) return false;
    return (await call(match, "inspect", [])).clients.some((each) => each.player === player);
  }

  return {
    census: (most) => census(most).catch(noRedis),
    inspect: (match) => call(match, "inspect", []),
    async end(match) {
      if (!(await store.endSetAside(match, "stopped")))
        await change(call(match, "halt", ["stopped"]));
      services.log.info({ match }, "the operator ended the match");
    },
    async remove(match, player) {
      const { clients, state } = await call(match, "inspect", []);
      if (![...clients, ...state.seats].some((each) => each.player === player)) {
        throw new ServerError(404, "That player is not in the match.");
      }
      await change(call(match, "removePlayer", [player]));
      services.log.info({ match, player }, "the operator removed a player");
    },
    async ban(player, reason, match) {
      if (!(await isKnown(player, match))) {
        throw new ServerError(404, "No player has that id. Copy it from a match's page.");
      }
      if ((await store.bans()).length >= MAX_BANS) {
        throw new Refusal(`There are ${MAX_BANS} bans. Lift one first.`);
      }
      await decide(
        store.ban({ player, reason, at: Date.now() }),
        { player },
        "the operator banned a player",
      );
      // A match that cannot be woken now removes the player when it next opens.
      const unfinished = await store.unfinishedOf(player, MAX_WOKEN);
      await Promise.allSettled(unfinished.map(({ id }) => services.wake(id)));
    },
    unban: (player) => decide(store.unban(player), { player }, "the operator lifted a ban"),
    post: (text) => decide(store.postNotice(text), { text }, "the operator set the notice"),
  };
}
