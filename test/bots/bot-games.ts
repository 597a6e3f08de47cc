import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

/** Plays to the end and returns the winners. A player is a bot's level, or a function of its seat. */
export async function playOut(match, players) {
  while (!match.outcome) {
    const [seat] = match.awaited;
    const player = players[seat];
    const move = typeof player === "string" ? await match.botMove(seat, player) : player(seat);
    assert.equal(match.move(seat, move), undefined);
  }
  return match.outcome.winners;
}

/** How many seeded matches the first player wins and loses, with the seats changing each time. */
export async function tally(count, newMatch, playersOf) {
  const result = { won: 0, lost: 0 };
  for (let index = 0; index < count; index++) {
    const match = newMatch(String(index));
    const players = playersOf(match);
    const [winner] = await playOut(match, index % 2 ? players.toReversed() : players);
    if (winner !== undefined) result[winner === index % 2 ? "won" : "lost"]++;
  }
  return result;
}

/** The lines of a file in `test/fixtures`, without its comments. */
export function fixtureLines(name) {
  const text = readFileSync(new URL(`../fixtures/${name}`, import.meta.url), "utf8");
  return text.split("\n").filter((line) => line !== "" && !line.startsWith("#"));
}
