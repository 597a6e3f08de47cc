// What is said at a match. A line is passed on at once, also while the store is away.
import { z } from "zod";
import { reads } from "../rules/channels.ts";
import type { Seat } from "../rules/contract.ts";
import { parseOrRefuse } from "../rules/text/complaint.ts";
import { REFUSALS, type Refused } from "../rules/text/refusals.ts";
import type { ChatLine } from "../schema/protocol.ts";
import type { Match, Visitor } from "./match.ts";
import { seatFor } from "./roster.ts";
import type { StoredLine } from "./stored.ts";
import { chatShape } from "./text.ts";

/** How many lines a newcomer is sent. */
const HISTORY = 50;
/** Counted apart from the public lines, whose loss would tell how much was said in private. */
const PRIVATE_HISTORY = 500;

const chatBody = z.object({ text: chatShape, channel: z.string().optional() });

export function say(match: Match, visitor: Visitor, body: unknown): Refused | undefined {
  const { text, channel } = parseOrRefuse("chat", chatBody, body);
  const { player, seat } = visitor;
  const audience = addressed(visitor, channel);
  if (!audience) return REFUSALS.noChannel;
  // A finished match takes no rename, and its players talk on.
  const isCurrent = seat === undefined || player.generation !== undefined;
  const { name } = isCurrent ? player : (match.machine.state.seats[seat] ?? player);
  const { readers, ...named } = audience;
  const line = {
    player: player.id,
    name,
    text,
    at: Math.round(match.now + match.dateOffset),
    ...named,
  };

  const alike = match.chat.filter((old) => !old.readers === !readers);
  const dropped = alike.length >= (readers ? PRIVATE_HISTORY : HISTORY) ? alike[0] : undefined;
  const kept = { ...line, ...audience, number: (match.chat.at(-1)?.number ?? -1) + 1 };
  const { add = [], drop = [] } = match.chatToStore ?? {};
  match.chat = [...match.chat.filter((old) => old !== dropped), kept];
  match.chatToStore = { add: [...add, kept], drop: dropped ? [...drop, dropped.number] : drop };
  // A player who has just come has yet to be shown their seat, and is no spectator.
  const to = match.visitors.filter((other) =>
    reads(readers ?? "everyone", other.seat ?? seatFor(match, other)),
  );
  match.effects.push({ type: "say", line, to });
  return undefined;
}

/**
 * Who reads a line, by the channels that its writer was last shown. "" names the one common chat, and
 * no name the first channel. What was meant for some must never fall through to others.
 */
function addressed(
  { channels }: Visitor,
  wanted: string | undefined,
): Pick<StoredLine, "channel" | "readers"> | undefined {
  if (!channels) return wanted ? undefined : {};
  const channel = channels.find(({ name }) => name === (wanted ?? name));
  if (!channel) return undefined;
  return channel.readers === "everyone" ? {} : { channel: channel.name, readers: channel.readers };
}

/** The latest lines that a seat, or a spectator, may read. */
export function historyFor({ chat }: Match, seat: Seat | undefined): ChatLine[] {
  return chat
    .flatMap(({ readers, number: _number, ...line }) =>
      reads(readers ?? "everyone", seat) ? line : [],
    )
    .slice(-HISTORY);
}
