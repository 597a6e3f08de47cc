import { ServerError } from "@colyseus/core";
import type { OpenRoom, RoomServices, Player } from "../../rooms/services.ts";
import { REFUSED } from "../../schema/protocol.ts";
import type { Upkeep } from "../../store/store.ts";

/** This process's copy of the operator's bans and notice, which live in the store. */
export interface Moderation {
  /** Passes on a player who is not banned, and throws a `ServerError` for one who is. */
  screen(player: Player): Player;
  /**
   * Removes whoever is banned, and ends their match if only bots are left in it. A match that has
   * slept or moved may have missed a ban.
   */
  enforce(room: OpenRoom): void;
  /** Reads what has changed, and applies it to this process's rooms. */
  refresh(services: RoomServices): Promise<void>;
}

export function createModeration(store: Upkeep): Moderation {
  let reasons = new Map<string, string>();
  let revision: string | undefined;
  let latest: Promise<unknown> = Promise.resolve();

  function enforce(room: OpenRoom): void {
    const { machine, record, visitors } = room.driver.match;
    const { seats } = machine.state;
    const present = [
      ...visitors.map(({ player }) => player.id),
      ...seats.filter(({ out }) => out === undefined).map(({ player }) => player),
    ];
    for (const player of new Set(present)) {
      if (reasons.has(player)) void room.removePlayer(player);
    }
    // Bots would play on by themselves, at the server's cost. An arena's stand still.
    if (record.arena) return;
    const people = seats.filter(({ bot }) => !bot);
    const isTheirs = [record.creator, ...people.map(({ player }) => player)].some((id) =>
      reasons.has(id),
    );
    const isDeserted = people.every(({ player, out }) => out !== undefined || reasons.has(player));
    if (isTheirs && isDeserted && people.length < seats.length) void room.halt("stopped");
  }

  async function read(services: RoomServices): Promise<void> {
    const current = await store.revision();
    if (current === revision) return;
    const [bans, notice] = await Promise.all([store.bans(), store.notice()]);
    revision = current;
    reasons = new Map(bans.map(({ player, reason }) => [player, reason]));
    const noticeChanged = services.notice !== notice;
    services.notice = notice;
    for (const room of services.rooms.values()) {
      enforce(room);
      if (noticeChanged) room.driver.send({ type: "refresh" });
    }
  }

  return {
    enforce,
    screen(player) {
      const reason = reasons.get(player.id);
      if (reason === undefined) return player;
      throw new ServerError(REFUSED.forbidden, `You are banned${reason ? `: ${reason}` : "."}`);
    },
    refresh(services) {
      // One after another, so that an older reading never replaces a newer.
      const reading = latest.then(() => read(services));
      latest = reading.catch(() => {});
      return reading;
    },
  };
}
