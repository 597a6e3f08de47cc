import assert from "node:assert/strict";
import { check, replayerOf, type StoredMatch } from "../../loadtest/faults/checker.ts";
import { runFaults, type FaultReport } from "../../loadtest/faults/run.ts";
import * as games from "../../games/index.ts";
import { needs } from "../support/programs.ts";

describe("a short fault run", function () {
  this.timeout(600_000);
  needs("nginx", "redis-server", "postgres", "initdb");
  let report: FaultReport;
  before(async () => {
    report = await runFaults({ seed: "1", faults: 5, tablesPerGame: 1, longestMs: 500 });
  });

  it("loses and doubles nothing through one fault of each kind, in any game", () => {
    assert.deepEqual(report.findings, []);
    const played = new Set(report.ledger.matches.map(({ header }) => header.game));
    assert.deepEqual([...played].sort(), Object.keys(games));
    assert.ok(report.takeovers > 0 && report.ratedMatches >= 5);
  });

  describe("has a checker that finds", () => {
    const replayer = replayerOf(Object.values(games) as any);
    const moveRun = ({ runs }: StoredMatch) =>
      runs.findLast(({ entries }) => entries.some(({ type }) => type === "move"))!;
    const toldOf = ({ id }: StoredMatch) => report.transcripts.filter(({ match }) => match === id);
    /** A fault may leave a match unrated, or with a last move that need not have counted. */
    const showsAnyDamage = (match: StoredMatch) =>
      match.rated &&
      toldOf(match).some(({ moves, outcomes }) => moves.length > 0 && outcomes.length > 0) &&
      toldOf(match).every(({ unanswered }) => unanswered === undefined);
    const damages: [string, RegExp, (match: StoredMatch) => unknown][] = [
      ["a lost move", /moves acknowledged/, (match) => (moveRun(match).entries = [])],
      ["a doubled move", /moves acknowledged/, (match) => match.runs.push(moveRun(match))],
      ["a second result", /was told the result/, (match) => (match.outcome!.reason = "other")],
      ["a match that never ends", /never ended/, (match) => (match.outcome = null)],
      ["a doubled history", /2 times/, ({ histories }) => histories.push(...histories)],
      ["a rating change too many", /add up to/, (match) => (match.rated = false)],
    ];
    for (const [name, finding, damage] of damages) {
      it(name, () => {
        const ledger = structuredClone(report.ledger);
        const match = ledger.matches.find(showsAnyDamage)!;
        damage(match);
        assert.match(check(ledger, toldOf(match), replayer).join("\n"), finding);
      });
    }
  });
});
