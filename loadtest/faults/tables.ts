import { setTimeout as sleep } from "node:timers/promises";
import { connect, newGuest, type Connection } from "../../client/net/connection.ts";
import type { LiveMatch } from "../../client/net/live-match.ts";
import type { Game } from "../../rooms/game.ts";
import { think } from "../../bots/bot.ts";
import { isRealTime, type View } from "../../rules/contract.ts";
import { seededRandom } from "../../rules/fairness.ts";
import type { Random } from "../../rules/random.ts";
import type { Transcript } from "./checker.ts";

const THINK_MS = 300;
const INPUT_MS = 100;
const RETRY_MS = 200;
/** Players then resign, so that results and ratings are written often. */
const MATCH_MS = 25_000;
/** A hasty player checks the line after this long with no answer, and so leaves a paused process. */
const HASTE_MS = 300;

/** Two guests who play one game again and again through the client library, and note all they hear. */
export class Table {
  readonly transcripts: Transcript[] = [];
  /** Ends the match in play, and begins no other. */
  closing = false;

  readonly #game: Game;
  readonly #random: Random;
  readonly #open = new Set<LiveMatch>();

  constructor(game: Game, ...seed: (string | number)[]) {
    this.#game = game;
    this.#random = seededRandom(...seed);
  }

  /** Resolves once the table is closing and its last match is over. */
  async play(url: string): Promise<void> {
    const guests = await Promise.all([newGuest(url), newGuest(url)]);
    const connections = guests.map(({ token }) => connect({ url, token }));
    while (!this.closing) {
      const seats = await this.#sitDown(connections);
      await Promise.all(seats.map((match, i) => this.#playSeat(match, i === 0)));
    }
  }

  /** Gives up on a match that does not end. */
  leave(): void {
    this.closing = true;
    for (const match of this.#open) match.leave();
  }

  async #sitDown([host, guest]: Connection[]): Promise<LiveMatch[]> {
    const game = this.#game;
    const persist = async (enter: () => Promise<LiveMatch>): Promise<LiveMatch | undefined> => {
      for (; !this.closing; await sleep(RETRY_MS)) {
        const match = await enter().catch(() => undefined);
        if (match) return match;
      }
      return undefined;
    };
    const first = await persist(() => host.create(game));
    const second = first && (await persist(() => guest.join(game, first.id)));
    if (!first || !second) return (first?.leave(), []);
    this.#open.add(first).add(second);
    while (first.phase === "lobby" && isLive(first)) {
      if ((await first.hosting?.start()) !== undefined) await sleep(RETRY_MS);
      else await sleep(10);
    }
    return [first, second];
  }

  async #playSeat(match: LiveMatch, hasty: boolean): Promise<void> {
    const realTime = isRealTime(this.#game.rules);
    const transcript: Transcript = {
      match: match.id,
      player: match.player,
      moves: [],
      outcomes: [],
    };
    this.transcripts.push(transcript);
    const noteOutcome = (): void => void (match.outcome && transcript.outcomes.push(match.outcome));
    match.onChange(noteOutcome);
    const memory = {};
    const resignAt = performance.now() + MATCH_MS;

    while (match.phase !== "over" && isLive(match)) {
      await sleep(realTime ? INPUT_MS : this.#random.int(THINK_MS));
      if (this.closing || performance.now() > resignAt) {
        if ((await match.resign()) !== undefined) await sleep(RETRY_MS);
      } else if (match.canMove) {
        const seed = [this.#random.int(2 ** 30)];
        const task = { view: match.view as View, seat: match.seat!, level: "easy" as const, seed };
        const move = think(this.#game, task, memory);
        if (realTime) match.inputs?.send(move);
        else await send(match, move, transcript, hasty);
      }
    }
    this.#open.delete(match);
    match.leave();
  }
}

function isLive({ link }: LiveMatch): boolean {
  return link === "online" || link === "reconnecting";
}

async function send(
  match: LiveMatch,
  move: unknown,
  transcript: Transcript,
  hasty: boolean,
): Promise<void> {
  transcript.unanswered = move;
  const haste = hasty ? setTimeout(() => void match.ping(), HASTE_MS) : undefined;
  const refusal = await match.move(move);
  clearTimeout(haste);
  if (refusal === undefined) transcript.moves.push(move);
  // Once the link has ended, the refusal is the library's own, and says nothing of the move.
  if (refusal === undefined || isLive(match)) delete transcript.unanswered;
}
