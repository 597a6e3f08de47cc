import type { GameInfo, Guest, MatchSummary } from "../../../schema/api.ts";
import { connect, newGuest } from "../../net/connection.ts";
import type { LiveMatch, NamedGame } from "../../net/live-match.ts";
import { api } from "../data/api.ts";
import { ROOT } from "../shell/router.ts";

export const MAX_SEATS = 8;

export interface Plan {
  seats: number;
  options: Record<string, unknown>;
  /** Empty for a new shuffle each time. */
  seed: string;
}

/** What the tab remembers, so that a reload comes back to the same match. */
interface Kept {
  plan: Plan;
  id?: string;
  guests?: Guest[];
}

interface Table {
  /** One connection for each seat. */
  matches: LiveMatch[];
  /** The match from before the reload could not go on. */
  replaced: boolean;
}

export function recall(info: GameInfo): Kept {
  const kept = JSON.parse(sessionStorage.getItem(keyOf(info)) ?? "null") as Kept | null;
  return kept ?? { plan: { seats: 2, options: {}, seed: "" } };
}

export function keep(info: GameInfo, kept: Kept): void {
  sessionStorage.setItem(keyOf(info), JSON.stringify(kept));
}

function keyOf({ name }: GameInfo): string {
  return `roomwright.dev.${name}`;
}

/** Takes every seat of the remembered match or, if that is gone, of a new one. */
export async function openTable(
  info: GameInfo,
  game: NamedGame,
  unwanted: AbortSignal,
): Promise<Table> {
  const { plan, id, guests: known } = recall(info);
  const matches: LiveMatch[] = [];
  const as = ({ token }: Guest): ReturnType<typeof connect> => connect({ url: ROOT, token });
  function hold(match: LiveMatch): void {
    if (unwanted.aborted) match.leave();
    unwanted.throwIfAborted();
    unwanted.addEventListener("abort", () => match.leave());
    matches.push(match);
  }

  const summary = id && (await api<MatchSummary>(`matches/${id}`).catch(() => undefined));
  // A clock that ran out while its player was editing has ended nothing worth coming back to.
  const lapsed = summary && summary.outcome?.reason === "timeout";
  if (summary && summary.open && !summary.outcome?.halted && !lapsed) {
    for (const guest of known!) hold(await as(guest).join(game, id));
    return { matches, replaced: false };
  }

  // An edit may have taken an option away.
  const offered = Object.entries(plan.options).filter(
    ([key]) => key in (info.options.properties as object),
  );
  const options = Object.fromEntries(offered);
  const first = await newGuest(ROOT, "Seat 0");
  const host = await as(first).create(game, {
    options,
    seed: plan.seed || undefined,
    private: true,
  });
  hold(host);
  const count = Math.max(host.minSeats, 1, Math.min(plan.seats, host.maxSeats));
  const others = Array.from({ length: count - 1 }, (_, seat) => newGuest(ROOT, `Seat ${seat + 1}`));
  const guests = [first, ...(await Promise.all(others))];
  for (const guest of guests.slice(1)) hold(await as(guest).join(game, matches[0].id));
  if (count < host.maxSeats) await matches[0].hosting!.start();
  keep(info, { plan, id: matches[0].id, guests });
  return { matches, replaced: Boolean(summary && summary.outcome?.halted) };
}
