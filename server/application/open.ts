import { ServerError } from "@colyseus/core";
import { z } from "zod";
import { newId } from "../../rooms/ids.ts";
import { warmUp } from "../../rooms/warm-up.ts";
import { createShape, newRecord } from "../../rooms/opening.ts";
import type { RoomServices } from "../../rooms/services.ts";
import type { Step } from "../../rules/journal.ts";
import { Machine } from "../../rules/machine.ts";
import { parseOrRefuse } from "../../rules/text/complaint.ts";
import { Refusal } from "../../rules/text/refusal.ts";
import type { Moderation } from "../admin/moderation.ts";
import type { Catalog } from "../loader/catalog.ts";
import type { Open } from "./hooks.ts";
import { playerFrom } from "./joining.ts";

const settingsShape = z.strictObject({
  game: z.string(),
  players: z.array(z.object({ id: z.string(), name: z.string() })),
  ...createShape.pick({ options: true, private: true, seed: true }).shape,
  start: z.boolean().optional(),
  standing: z.boolean().optional(),
});

export function createOpen(services: RoomServices, catalog: Catalog, moderation: Moderation): Open {
  const open: Open = async (given) => {
    const { start, standing, ...settings } = parseOrRefuse("settings", settingsShape, given);
    const game = catalog.get(settings.game)?.game;
    if (!game) {
      const names = [...catalog.keys()].join(", ");
      throw new Refusal(`There is no game "${settings.game}". Choose from: ${names}.`);
    }
    const players = settings.players.map((each) => moderation.screen(playerFrom(each)));
    await warmUp(services.scheduler, "", game, settings.options);
    const record = newRecord(services, game, newId(), { private: true, ...settings });
    const { min, max } = new Machine(game.rules, record.header).range;
    const count = new Set(players.map(({ id }) => id)).size;
    if (count < players.length) throw new Refusal("A player can have only one seat in a match.");
    if (count > max || (start && count < min)) {
      const range = min === max ? min : `${min} to ${max}`;
      throw new Refusal(`With these options ${game.name} has ${range} seats, not ${count}.`);
    }
    // With too few, the other seats are filled as in any lobby.
    if (count >= Math.max(1, min)) Object.assign(record, { matchmakingKey: "", starts: "seated" });
    if (standing) record.standing = true;
    const steps = players.map(({ id, name }): Step => ({ type: "join", player: id, name }));
    await services.open({ record, steps: start ? [...steps, { type: "start" }] : steps });
    return { id: record.id };
  };
  return (settings) =>
    open(settings).catch((error: unknown) => {
      throw error instanceof ServerError ? new Refusal(error.message, { cause: error }) : error;
    });
}
