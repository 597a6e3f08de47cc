import type { Level } from "../../../rules/journal.ts";
import type { GameInfo } from "../../../schema/api.ts";
import { REFUSED } from "../../../schema/protocol.ts";
import { connect, type Connection, type MatchSettings } from "../../net/connection.ts";
import type { BrowserGame } from "../match/browser-game.ts";
import type { LiveMatch, NamedGame } from "../../net/live-match.ts";
import { codeOf } from "../data/api.ts";
import { keepingCurrent } from "../data/reloading.ts";
import { asGuest } from "../identity/identity.ts";
import { levelIn } from "../parts/level.tsx";
import { toast } from "../shell/messages.tsx";
import { navigate, ROOT } from "../shell/router.ts";
import { loadGame, loadView, preload } from "../match/load-game.ts";
import { keepSearch, pendingSearch } from "./searches.ts";
import { keepWitness } from "../match/witness.ts";

export interface Entering {
  how: "bots" | "invite" | "quick" | "screen";
  level?: Level;
  options?: Record<string, unknown>;
  private?: boolean;
  table?: string;
  seed?: string;
}

/** A match that is joined already, on its way from one page to the next. */
let arriving: LiveMatch | undefined;

export function handOver(match: LiveMatch): void {
  arriving = match;
}

export function takeArriving(id: string): LiveMatch | undefined {
  const match = arriving;
  arriving = undefined;
  if (match?.id === id) return match;
  void match?.leave();
  return undefined;
}

/** The game with which each connection was made. */
export const joinedWith = new WeakMap<LiveMatch, BrowserGame>();

async function enter(
  game: BrowserGame,
  how: (server: Connection) => Promise<LiveMatch>,
): Promise<LiveMatch> {
  const match = await keepingCurrent(
    asGuest(({ token }) => how(connect({ url: ROOT, token, page: true }))),
  );
  keepWitness(match);
  joinedWith.set(match, game);
  return match;
}

async function findOrCreate(
  server: Connection,
  game: NamedGame,
  how: Entering["how"],
  settings: MatchSettings,
): Promise<LiveMatch> {
  // Whoever names a table meets those who are at it, whichever button brought them.
  if (settings.table && how !== "screen") return server.quickMatch(game, settings);
  if (how !== "quick") {
    return server.create(game, { private: true, ...settings, spectate: how === "screen" });
  }
  return server.quickMatch(game, settings).catch((error: unknown) => {
    // The only stranger who is waiting has sent this player away.
    if (codeOf(error) === REFUSED.forbidden) return server.create(game, settings);
    throw error;
  });
}

/** Makes or finds a match and goes to its page, unless the player has gone elsewhere by then. */
export async function begin(
  info: GameInfo,
  { how: asked, level, ...settings }: Entering,
  { replace = false, unwanted }: { replace?: boolean; unwanted: AbortSignal },
): Promise<void> {
  // An arena has its bots already, and nobody to wait for.
  const how = info.arena && asked === "bots" ? "quick" : asked;
  const game = await loadGame(info);
  // The view is the largest download. The match's page reports a failure.
  const view = loadView(game).then(preload, () => {});
  // Against bots and in an arena there is no lobby in which to wait for it.
  if (how === "bots" || info.arena) await view;
  const searches = how === "quick" && !info.arena;
  const wish = searches && !settings.table && JSON.stringify([info.name, settings.options ?? {}]);
  const waitingIn = wish && (await pendingSearch(wish));
  if (unwanted.aborted) return;
  if (waitingIn) return navigate(`m/${waitingIn}?quick`, { replace });
  const match = await enter(game, (server) => findOrCreate(server, game, how, settings));
  if (wish) keepSearch(wish, match.id);
  if (how === "bots" && !unwanted.aborted) {
    match.tellPageState("ready");
    await startWithBots(match, info, level);
  }
  if (unwanted.aborted) return void match.leave();
  handOver(match);
  const query = how === "screen" ? "?watch" : searches ? "?quick" : "";
  navigate(`m/${match.id}${query}`, { replace });
}

/** Seats the game's usual number of bots, or as many as the match needs, and starts it. */
export async function startWithBots(
  match: LiveMatch,
  info: GameInfo,
  level?: Level,
): Promise<void> {
  const { hosting, minSeats, maxSeats } = match;
  if (!hosting) return;
  const wanted =
    info.bots === undefined ? 0 : Math.min(Math.max(1 + info.bots, minSeats), maxSeats);
  let seats = match.seats.length;
  for (; seats < wanted; seats++) {
    const refusal = await hosting.addBot(levelIn(info, level ?? "medium"));
    if (refusal !== undefined) return toast(refusal);
  }
  // A full match starts by itself.
  if (seats < minSeats || seats === maxSeats) return;
  const refusal = await hosting.start();
  if (refusal !== undefined) toast(refusal);
}

/** Takes a seat, or watches if there is none to take. */
export async function join(game: BrowserGame, id: string, spectate: boolean): Promise<LiveMatch> {
  try {
    return await enter(game, (server) => server.join(game, id, { spectate }));
  } catch (error) {
    if (spectate || codeOf(error) !== REFUSED.noSeat) throw error;
    const match = await join(game, id, true);
    toast(`${(error as Error).message} You are watching.`);
    return match;
  }
}
