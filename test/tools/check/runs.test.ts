import assert from "node:assert/strict";
import type { Game } from "../../../match/game.ts";
import { defineGame, turnRules, z } from "../../../rooms/index.ts";
import { plannerOf } from "../../../tools/check/plans.ts";
import { playJournal, playMatch } from "../../../tools/check/runs.ts";
import { subjectOf } from "../../../tools/check/subject.ts";

/** It never ends, and its undo takes back a card that was seen. */
const game = defineGame({
  name: "peek",
  rules: turnRules({
    seats: () => ({ min: 2, max: 8 }),
    secrets: false,
    undo: true,
    move: z.literal("flip"),
    setup: (_options, { random }) => ({ deck: random.shuffle([1, 2, 3, 4]), top: 0, turn: 0 }),
    shared: ({ top }) => ({ top }),
    moves: () => ["flip" as const],
    play: (world) => void (world.top = world.deck[world.turn++ % 4]),
    next: ({ turn }) => ({ wait: [turn % 2] }),
  }),
}) as Game;

describe("check's matches", () => {
  const settings = { matches: 1, seconds: 1, seed: "1", maxSteps: 16, seatData: [] };
  const subject = subjectOf(game, { ...settings, allowed: ["endless", "scramble"] });
  const planOf = plannerOf(subject, {});

  it("fill every seat now and then, and are cut short if those are many", () => {
    const full = Array.from({ length: 10 }, (_, at) => planOf(at)).filter(({ seats }) => seats > 6);
    assert.deepEqual(
      full.map(({ seats, cutAt }) => [seats, cutAt]),
      [[8, 108]],
    );
  });

  it("are audited though they are allowed to be endless", () => {
    const run = playMatch(subject, planOf(0));
    assert.equal(run.fault?.kind, "undo");
    assert.equal(playJournal(subject, run, "undo").fault?.kind, "undo");
  });
});
