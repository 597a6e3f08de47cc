import assert from "node:assert/strict";
import { test } from "node:test";
import { localMatch } from "roomwright/testing";
import { Court } from "./court.ts";
import { scarabs } from "./game.ts";

test("a team takes two, and whoever does not choose is put where there is room", () => {
  const match = localMatch(scarabs);
  for (const seat of [1, 3]) assert.equal(match.move(seat, { team: "lapis" }), undefined);
  assert.notEqual(match.move(0, { team: "lapis" }), undefined);
  while (match.world.phase === "teams") match.step();
  const teams = match.world.beetles.map(({ team }) => team);
  assert.deepEqual(teams, ["carnelian", "lapis", "carnelian", "lapis"]);
  assert.deepEqual(match.moves(0), []);
});

test("a court that is restored at every tick plays the same match, which the only bot wins", async () => {
  const [kept, restored] = [localMatch(scarabs), localMatch(scarabs)];
  while (kept.world.phase === "teams") for (const match of [kept, restored]) match.step();
  while (!kept.outcome) {
    const inputs = { 0: await kept.botMove(0, "hard") };
    restored.world.court = new Court(restored.world.court.motions());
    for (const match of [kept, restored]) match.step(inputs);
  }
  assert.deepEqual(restored.world.court.motions(), kept.world.court.motions());
  assert.deepEqual(kept.outcome.winners, [0, 1]);
});
