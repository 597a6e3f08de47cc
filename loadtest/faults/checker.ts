// Compares what clients were told with the database. It reads the tables itself, and uses nothing
// of the rooms or the store, so that no fault of theirs can hide here too.

import type { Rules } from "../../rules/contract.ts";
import { sameData } from "../../rules/data.ts";
import type { Entry, Header } from "../../rules/journal.ts";
import { Machine } from "../../rules/machine.ts";
import { messageOf } from "../../rules/text/refusal.ts";
import type { FinalOutcome } from "../../rules/state.ts";
import { ask } from "./services.ts";

const FIRST_RATING = 1000;

/** What one player was told in one match. A player sends one move at a time. */
export interface Transcript {
  match: string;
  player: string;
  /** Those that were acknowledged, in order. */
  moves: unknown[];
  /** The last one, if it may or may not have counted. */
  unanswered?: unknown;
  outcomes: FinalOutcome[];
}

export interface StoredMatch {
  id: string;
  header: Header;
  runs: { first: number; entries: Entry[] }[];
  seats: { player: string; bot: boolean; ratingChange?: number }[];
  rated: boolean;
  outcome: FinalOutcome | null;
  /** The player of each line in the histories. */
  histories: string[];
}

export interface Ledger {
  matches: StoredMatch[];
  rankings: { player: string; game: string; rating: number; matches: number }[];
}

export async function readLedger(database: string): Promise<Ledger> {
  return {
    matches: await ask(
      database,
      `SELECT id, record::json -> 'header' AS header, seats::json, rated = 1 AS rated,
         result::json -> 'outcome' AS outcome,
         ARRAY(SELECT json_build_object('first', first, 'entries', entries::json)
               FROM journal WHERE match_id = id ORDER BY first) AS runs,
         ARRAY(SELECT player FROM histories WHERE match_id = id) AS histories
       FROM matches`,
    ),
    rankings: await ask(database, `SELECT player, game, rating, matches FROM standings`),
  };
}

/** Gives a machine that can play these entries from their start. */
type Replayer = (header: Header, entries: Entry[]) => Machine;

/** For matches that all stay on one build. */
export function replayerOf(games: { name: string; rules: Rules }[]): Replayer {
  return (header) => new Machine(games.find(({ name }) => name === header.game)!.rules, header);
}

/** A sentence for each broken promise. */
export function check(ledger: Ledger, transcripts: Transcript[], replayer: Replayer): string[] {
  const played = new Map<string, Transcript[]>();
  for (const told of transcripts) played.set(told.match, [...(played.get(told.match) ?? []), told]);
  const stored = new Set(ledger.matches.map(({ id }) => id));
  const findings = [...played.keys()]
    .filter((id) => !stored.has(id))
    .map((id) => `${id}: the match is lost`);
  for (const match of ledger.matches.filter(({ id }) => played.has(id))) {
    const told = played.get(match.id)!;
    for (const finding of checkMatch(match, told, replayer)) {
      findings.push(`${match.header.game} ${match.id}: ${finding}`);
    }
  }
  return [...findings, ...checkRatings(ledger)];
}

function* checkMatch(
  match: StoredMatch,
  told: Transcript[],
  replayer: Replayer,
): Generator<string> {
  const entries: Entry[] = [];
  for (const run of match.runs) {
    if (run.first !== entries.length)
      yield `the journal goes from entry ${entries.length} to ${run.first}`;
    entries.push(...run.entries);
  }

  for (const { player, moves, unanswered, outcomes } of told) {
    const seat = match.seats.findIndex((each) => each.player === player);
    // A bot may have had the seat before.
    const taken = entries.findLastIndex(
      (entry) => entry.type === "join" && entry.player === player,
    );
    const stored = entries
      .slice(taken + 1)
      .flatMap((entry) => (entry.type === "move" && entry.seat === seat ? [entry.move] : []));
    if (seat < 0) yield `${player} has lost their seat`;
    if (!sameData(stored, moves) && !sameData(stored, [...moves, unanswered])) {
      const same = moves.findIndex((move, i) => !sameData(move, stored[i]));
      yield `seat ${seat} had ${moves.length} moves acknowledged and the journal has ${stored.length}; they differ from move ${same < 0 ? moves.length : same}`;
    }
    const other = outcomes.find((outcome) => !sameData(gist(outcome), gist(match.outcome)));
    if (other)
      yield `seat ${seat} was told the result ${JSON.stringify(other)}, which is not the stored one`;
    const lines = match.histories.filter((each) => each === player).length;
    if (match.outcome && lines !== 1) yield `it is ${lines} times in the history of seat ${seat}`;
  }

  if (!match.outcome) return yield "it never ended";
  if (match.outcome.halted) yield `it was cut short as ${match.outcome.reason}`;
  try {
    const machine = replayer(match.header, entries);
    machine.replay(entries);
    if (!sameData(machine.state.outcome, match.outcome)) yield "its journal gives another result";
  } catch (error) {
    yield `its journal does not play: ${messageOf(error)}`;
  }
}

/** Without the scores where there are none, since a client cannot tell no scores from empty ones. */
function gist(outcome: FinalOutcome | null): unknown {
  return outcome && { ...outcome, scores: outcome.scores ?? {} };
}

function* checkRatings({ matches, rankings }: Ledger): Generator<string> {
  const expected = new Map<string, { rating: number; matches: number }>();
  for (const { header, seats } of matches.filter(({ rated, outcome }) => rated && outcome)) {
    for (const { player, ratingChange = 0 } of seats) {
      const key = `${player} in ${header.game}`;
      const sum = expected.get(key) ?? { rating: FIRST_RATING, matches: 0 };
      expected.set(key, { rating: sum.rating + ratingChange, matches: sum.matches + 1 });
    }
  }
  const actual = new Map(
    rankings.map(({ player, game, ...ranking }) => [`${player} in ${game}`, ranking]),
  );
  for (const key of new Set([...expected.keys(), ...actual.keys()])) {
    const [sum, ranking] = [expected.get(key), actual.get(key)];
    if (sameData(sum, ranking)) continue;
    yield `${key} stands at ${JSON.stringify(ranking)}, and their matches add up to ${JSON.stringify(sum)}`;
  }
}
