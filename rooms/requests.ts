import { CloseCode, type Client } from "@colyseus/core";
import { z } from "zod";
import { hasBot } from "../rules/bots/bot.ts";
import type { Seat } from "../rules/contract.ts";
import { isRecord } from "../rules/data.ts";
import { LEVELS, type MoveId } from "../rules/journal.ts";
import { parseOrRefuse, Refusal } from "../rules/refusal.ts";
import { seatOf } from "../rules/state.ts";
import { CLOSE_CODES, type ChatLine, type Hello } from "../schema/protocol.ts";
import { newId } from "./seats/auth.ts";
import type { MatchRoom } from "./match-room.ts";
import { askForRematch } from "./seats/rematch.ts";
import { hostOf } from "./seats/roster.ts";
import type { Work } from "./match/rounds.ts";
import type { Socket } from "./colyseus/socket.ts";
import { chatShape, nameShape } from "./text.ts";

const CHAT_HISTORY = 50;
const MAX_ID_LENGTH = 64;
const MAX_SALT_LENGTH = 256;
/** Requests of one socket that may wait for their round. */
const MAX_WAITING = 256;
const STALLED = "The server cannot save moves just now. Try again in a moment.";
const BOT_NAMES = { easy: "Easy bot", medium: "Medium bot", hard: "Hard bot" };

/** Returns the reply, or throws a `Refusal`. */
type Handler = (room: MatchRoom, socket: Socket, body: unknown) => unknown;
type MessageHandler = (
  client: Client,
  body: unknown,
  context: { reject(reason: string): unknown },
) => Promise<unknown>;

const saltBody = z.object({ salt: z.string().min(1).max(MAX_SALT_LENGTH) });
const addBotBody = z.object({ level: z.enum(LEVELS).default("medium") });
const removeSeatBody = z.object({ seat: z.int().min(0) });
const chatBody = z.object({ text: chatShape });
const renameBody = z.object({ name: nameShape });

const handlers: Record<string, Handler> = {
  hello(room, { player, spectating }): Hello {
    return { player: player.id, spectating, now: Date.now(), chat: room.chat };
  },

  move(room, socket, body) {
    if (!isRecord(body)) throw new Refusal("Bad request: expected { move, id? }.");
    const id = moveIdOf(body.id);
    const { seat: shownSeat, queuedIds } = socket;
    // A repeat of a move that waits for its round or its commit must not be told that it failed.
    const repeats =
      id !== undefined &&
      (queuedIds.includes(id) ||
        (shownSeat !== undefined && room.machine.hasAccepted(shownSeat, id)));
    if (repeats && socket.waiting >= MAX_WAITING) return hangUp(room, socket);
    if (room.state.stalled && !repeats) throw new Refusal(STALLED);
    checkWaiting(socket);
    queuedIds.push(id);
    return inRound(room, socket, () => {
      queuedIds.shift();
      const seat = seatFor(room, socket);
      if (seat === undefined) return "You have no seat in this match.";
      if (room.machine.hasAccepted(seat, id)) return undefined;
      const refusal = room.take({ type: "move", seat, move: body.move, id });
      if (refusal === undefined) room.host.meter?.moves(room.game.name, 1);
      return refusal;
    });
  },

  start: (room, socket) => asHost(room, socket, "start the match", () => room.lobby.ask()),

  salt(room, socket, body) {
    const { salt } = parseOrRefuse("salt", saltBody, body);
    const player = socket.player.id;
    return inRound(room, socket, () => {
      const { salts } = room.machine.state;
      if (salts.some((given) => given.player === player && given.salt === salt)) return undefined;
      if (!room.lobby.maySalt(player)) return "Only the players and the host can salt the shuffle.";
      return room.take({ type: "salt", player, salt });
    });
  },

  addBot(room, socket, body) {
    const { level } = parseOrRefuse("bot", addBotBody, body ?? {});
    if (!hasBot(room.game)) throw new Refusal("This game has no bot.");
    return asHost(room, socket, "add a bot", () => {
      const taken = new Set(room.machine.state.seats.map(({ name }) => name));
      let name = BOT_NAMES[level];
      for (let count = 2; taken.has(name); count++) name = `${BOT_NAMES[level]} ${count}`;
      // Otherwise a host who is losing could make the match unrated.
      if (room.state.rated && room.machine.state.phase === "playing") {
        return room.machine.whyNoSeat() ?? "A bot cannot join a rated match that has started.";
      }
      return room.take({ type: "join", player: `bot-${newId()}`, name, bot: level });
    });
  },

  removeSeat(room, socket, body) {
    const { seat } = parseOrRefuse("seat", removeSeatBody, body);
    return asHost(room, socket, "remove a player", () => {
      if (room.machine.state.phase !== "lobby") return "The match has started.";
      const player = room.machine.state.seats[seat]?.player;
      room.dismiss((other) => !other.spectating && other.player.id === player, CLOSE_CODES.removed);
      return room.take({ type: "leave", seat, reason: "removed" });
    });
  },

  async resign(room, socket) {
    await inRound(room, socket, () => {
      const seat = seatFor(room, socket);
      if (seat === undefined) return "You have no seat in this match.";
      return room.take({ type: "leave", seat, reason: "resigned" });
    });
    // In a lobby the seat itself goes, and the socket follows once its reply has left.
    if (seatFor(room, socket) !== undefined) return;
    setImmediate(() => room.dismiss((other) => other === socket, CLOSE_CODES.removed));
  },

  rename(room, socket, body) {
    const { name } = parseOrRefuse("name", renameBody, body);
    remark(socket);
    return inRound(room, socket, () => {
      const seat = seatFor(room, socket);
      const refusal = seat === undefined ? undefined : room.take({ type: "rename", seat, name });
      if (refusal === undefined) socket.player.name = name;
      return refusal;
    });
  },

  chat(room, socket, body) {
    const { text } = parseOrRefuse("chat", chatBody, body);
    remark(socket);
    const { id, name } = socket.player;
    const seatName = socket.seat === undefined ? undefined : room.state.seats[socket.seat]?.name;
    const line: ChatLine = { player: id, name: seatName ?? name, text, at: Date.now() };
    if (room.chat.push(line) > CHAT_HISTORY) room.chat.shift();
    for (const { client } of room.sockets) client.send("chat", line);
  },

  async rematch(room, socket) {
    remark(socket);
    return { id: await askForRematch(room, socket) };
  },
};

/** The handlers as Colyseus calls them. They are shared by all rooms, and never throw. */
export const REQUESTS: Record<string, MessageHandler> = Object.fromEntries(
  Object.entries(handlers).map(([type, handler]): [string, MessageHandler] => [
    type,
    async (client, body, context) => {
      const { room, socket } = client.userData as { room: MatchRoom; socket: Socket };
      try {
        return await handler(room, socket, body);
      } catch (error) {
        room.host.meter?.refusal(room.game.name);
        if (error instanceof Refusal) return context.reject(error.message);
        room.host.log.error({ match: room.roomId, err: error }, `the ${type} request failed`);
        return context.reject("The server failed. Try again.");
      }
    },
  ]),
);

async function inRound(room: MatchRoom, socket: Socket, work: Work): Promise<void> {
  checkWaiting(socket);
  socket.waiting++;
  const refusal = await room.enqueue(work);
  socket.waiting--;
  if (refusal !== undefined) throw new Refusal(refusal);
}

function checkWaiting({ waiting }: Socket): void {
  if (waiting >= MAX_WAITING) throw new Refusal("Too many of your requests are waiting.");
}

/** For a request that has no true answer yet. Its client joins again, and asks again. */
function hangUp(room: MatchRoom, socket: Socket): Promise<never> {
  room.dismiss((other) => other === socket, CloseCode.WITH_ERROR);
  return new Promise(() => {});
}

function asHost(room: MatchRoom, socket: Socket, what: string, work: Work): Promise<void> {
  remark(socket);
  return inRound(room, socket, () =>
    hostOf(room) === socket.player.id ? work() : `Only the host can ${what}.`,
  );
}

function remark(socket: Socket): void {
  if (!socket.remarks.take()) throw new Refusal("You are sending too fast. Wait a moment.");
}

/** Looked up within the round, since seats are renumbered when someone leaves the lobby. */
function seatFor(room: MatchRoom, { spectating, player }: Socket): Seat | undefined {
  return spectating ? undefined : seatOf(room.machine.state, player.id);
}

function moveIdOf(id: unknown): MoveId | undefined {
  if (id === undefined || id === null) return undefined;
  if (Number.isFinite(id) || (typeof id === "string" && id.length <= MAX_ID_LENGTH)) {
    return id as MoveId;
  }
  throw new Refusal(`Bad id: give a number, or a string of up to ${MAX_ID_LENGTH} characters.`);
}
