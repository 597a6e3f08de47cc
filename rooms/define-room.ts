import { matchMaker, type AuthContext } from "@colyseus/core";
import { isRealTime } from "../rules/contract.ts";
import { admit } from "./seats/auth.ts";
import type { Game } from "./game.ts";
import type { RoomServices, Player } from "./services.ts";
import { TickRoom } from "./tick-room.ts";
import { TurnRoom } from "./turn-room.ts";

/** Gives Colyseus a room type with the game's name. */
export function defineGameRoom(host: RoomServices, game: Game): void {
  const Base = (isRealTime(game.rules) ? TickRoom : TurnRoom) as typeof TurnRoom;
  class GameRoom extends Base {
    constructor() {
      super(host, game);
    }

    static override onAuth(
      token: string,
      settings: unknown,
      context: AuthContext,
    ): Promise<Player> {
      return admit(host, game, token, settings, context);
    }
  }
  matchMaker
    .defineRoomType(game.name, GameRoom)
    .filterBy(["key"])
    .on("create", ({ roomId }) => host.log.info({ match: roomId, game: game.name }, "room opened"))
    .on("dispose", ({ roomId, state }) => {
      host.log.info(
        { match: roomId, phase: state.phase, reason: state.outcome.reason },
        "room closed",
      );
    });
}
