import type { Client } from "@colyseus/core";
import { seatOf } from "../../rules/state.ts";
import { CLOSE_CODES, REFUSED } from "../../schema/protocol.ts";
import type { Admitted } from "./auth.ts";
import type { Player } from "../services.ts";
import type { MatchRoom } from "../match-room.ts";
import { admitsSpectators } from "./roster.ts";
import { openSocket } from "../colyseus/socket.ts";

export interface Denial {
  status: number;
  message: string;
}

/** Within a round: gives a joining client its seat or a place to watch from, or says why not. */
export function letIn(room: MatchRoom, client: Client, settings: Admitted): Denial | undefined {
  const { id, name } = client.auth as Player;
  const { state } = room.machine;
  const seat = seatOf(state, id);
  // Where spectators see secrets, a player with a seat gets the seat.
  const spectating =
    settings.spectate === true && (seat === undefined || !room.game.rules.spectator);
  room.lobby.arrive(id);
  room.touch();
  // It left while its round was waiting.
  if (!room.clients.includes(client)) return undefined;

  if (seat !== undefined && state.seats[seat].out === "removed") {
    return { status: REFUSED.forbidden, message: "You were removed from this match." };
  }
  if (spectating) {
    const message = makeRoomForSpectator(room, id);
    if (message !== undefined) return { status: REFUSED.forbidden, message };
  } else {
    const message = seat === undefined ? room.take({ type: "join", player: id, name }) : undefined;
    if (message !== undefined) return { status: REFUSED.noSeat, message };
    room.dismiss((old) => !old.spectating && old.player.id === id, CLOSE_CODES.replaced);
  }

  const socket = openSocket(room.host, client, spectating, room.quotas.of(id, room.sockets));
  room.sockets.push(socket);
  client.userData = { room, socket };
  if (room.fixed !== undefined) client.send("fixed", room.fixed);
  if (settings.salt) room.lobby.expectSalt(id);
  return undefined;
}

function makeRoomForSpectator(room: MatchRoom, player: string): string | undefined {
  if (!admitsSpectators(room)) return "A rated match of this game can be watched once it is over.";
  const watching = room.sockets.filter(({ spectating }) => spectating);
  const max = room.game.spectators?.max;
  const limit = room.host.limits.spectators;
  if (max === 0) return "This game has no spectators.";
  if (max !== undefined && watching.length >= max) {
    room.dismiss((socket) => socket === watching[0], CLOSE_CODES.replaced);
  } else if (watching.length >= limit) {
    if (player !== room.state.host) return `At most ${limit} can watch one match.`;
    room.dismiss((old) => old.spectating && old.player.id === player, CLOSE_CODES.replaced);
  }
  return undefined;
}
