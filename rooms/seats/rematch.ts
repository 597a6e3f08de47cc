import { versionOf } from "../../rules/contract.ts";
import type { Step } from "../../rules/journal.ts";
import { Refusal } from "../../rules/refusal.ts";
import type { SeatState } from "../../rules/state.ts";
import { newId, newSecret } from "./auth.ts";
import type { MatchRoom } from "../match-room.ts";
import { hostOf, isConnected } from "./roster.ts";
import type { Socket } from "../colyseus/socket.ts";
import type { MatchRecord } from "../match/store.ts";

/**
 * A seated player votes, and the next match is made once all who are connected agree. Where the
 * number of seats is open the host need not wait. A host without a seat decides alone, at any time.
 * Resolves to the next match's id if there is one by now.
 */
export async function askForRematch(room: MatchRoom, socket: Socket): Promise<string | undefined> {
  const { id } = socket.player;
  const { range } = room.machine;
  const isHost = hostOf(room) === id;
  const presides = isHost && room.record.creatorWatches && socket.spectating;
  if (room.state.phase === "lobby") throw new Refusal("The match has not started.");
  if (!presides && socket.seat === undefined) throw new Refusal("Only players can ask for that.");
  if (!presides && room.state.phase !== "over") throw new Refusal("The match is not over.");
  if (versionOf(room.currentGame.rules) !== room.record.header.version) {
    throw new Refusal("The game's rules have changed since this match. Begin a new one.");
  }

  const refusal = await room.enqueue(() => {
    room.take({ type: "halt", reason: "stopped" });
    (room.wantRematch ??= new Set()).add(id);
    room.touch();
  });
  if (refusal !== undefined) throw new Refusal(refusal);
  const present = room.machine.state.seats.filter(
    ({ player, bot, out }) => out !== "removed" && (bot || isConnected(room, player)),
  );
  const willing = present.filter(({ player, bot }) => bot || room.wantRematch?.has(player));
  const agreed = willing.length === present.length;
  if (presides) room.rematch ??= open(room, present, "asked");
  else if (agreed && willing.length >= range.min) room.rematch ??= open(room, willing, "arrived");
  else if (agreed || (isHost && range.min < range.max))
    room.rematch ??= open(room, willing, "full");
  return room.rematch;
}

async function open(
  room: MatchRoom,
  players: SeatState[],
  starts: MatchRecord["starts"],
): Promise<string> {
  const { record, machine } = room;
  const { game, version, options } = record.header;
  const { min, max } = machine.range;
  // With a fixed number of seats their order matters, so the first move passes on.
  const order = min === max ? [...players.slice(1), ...players.slice(0, 1)] : players;
  const steps = order
    .slice(0, max)
    .map(({ player, name, bot }): Step => ({ type: "join", player, name, ...(bot && { bot }) }));
  const next: MatchRecord = {
    ...record,
    id: newId(),
    createdAt: Date.now(),
    header: { game, version, options, secret: newSecret() },
    matchmakingKey: "",
    starts,
  };
  delete next.standing;
  try {
    await room.host.open({ record: next, steps });
  } catch (error) {
    room.rematch = undefined;
    room.host.log.warn({ match: record.id, err: error }, "could not open the rematch");
    throw new Refusal("The next match could not be made. Try again.");
  }
  await room.enqueue(() => {
    room.state.rematch = next.id;
    room.touch();
  });
  return next.id;
}
