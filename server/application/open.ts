import { ServerError } from "@colyseus/core";
import { z } from "zod";
import { createShape } from "../../match/record.ts";
import type { RoomServices } from "../../rooms/services.ts";
import type { Step } from "../../rules/journal.ts";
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
    const count = new Set(players.map(({ id }) => id)).size;
    if (count < players.length) throw new Refusal("A player can have only one seat in a match.");
    const joins = players.map(({ id, name }): Step => ({ type: "join", player: id, name }));
    const id = await services.create({
      ...settings,
      private: settings.private ?? true,
      game,
      steps: start ? [...joins, { type: "start" }] : joins,
      terms({ min, max }) {
        if (count > max || (start && count < min)) {
          const range = min === max ? min : `${min} to ${max}`;
          throw new Refusal(`With these options ${game.name} has ${range} seats, not ${count}.`);
        }
        // With too few, the other seats are filled as in any lobby.
        const isSeated = count >= Math.max(1, min);
        return {
          ...(isSeated && { matchmakingKey: "", starts: "seated" }),
          ...(standing && { standing }),
        };
      },
    });
    return { id };
  };
  return (settings) =>
    open(settings).catch((error: unknown) => {
      throw error instanceof ServerError ? new Refusal(error.message, { cause: error }) : error;
    });
}
