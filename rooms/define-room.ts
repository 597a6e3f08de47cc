import { matchMaker, type AuthContext } from "@colyseus/core";
import { isRealTime } from "../rules/contract.ts";
import { admit } from "./admission.ts";
import type { Game } from "../match/game.ts";
import type { RoomServices, Player } from "./services.ts";
import { MatchRoom } from "./match-room.ts";
import { TickRoom } from "./tick-room.ts";

/** Gives Colyseus a room type with the game's name. */
export function defineGameRoom(services: RoomServices, game: Game): void {
  const Base = isRealTime(game.rules) ? TickRoom : MatchRoom;
  class GameRoom extends Base {
    get services(): RoomServices {
      return services;
    }

    protected get game(): Game {
      return game;
    }

    static override onAuth(
      token: string,
      settings: unknown,
      context: AuthContext,
    ): Promise<Player> {
      return admit(services, game, token, settings, context);
    }
  }
  matchMaker
    .defineRoomType(game.name, GameRoom)
    .filterBy(["key"])
    .sortBy({ filled: -1, createdAt: 1 })
    .on("create", ({ roomId }) =>
      services.log.info({ match: roomId, game: game.name }, "room opened"),
    )
    .on("dispose", ({ roomId, state }) => {
      services.log.info(
        { match: roomId, phase: state.phase, reason: state.outcome.reason },
        "room closed",
      );
    });
}
