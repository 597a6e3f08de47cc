// What passes between the HTTP API and the room that holds a seat.
import type { Turn } from "../../../schema/api.ts";
import type { Player } from "../../socket.ts";

/** It may come from another process, and so is plain data. */
export interface SeatRequest {
  type: "join" | "turn" | "hangUp" | "move" | "resign" | "start" | "addBot";
  player: Player;
  body?: unknown;
  /** How long `turn` may wait for the player's turn or the end. */
  waitMs?: number;
}

/** `gone` says that nothing was done, and that the match must be looked for again. */
export type SeatReply = { turn?: Turn } | { refusal: string; status?: number } | { gone: true };
