import assert from "node:assert/strict";
import fc from "fast-check";
import { rate, rating } from "openskill";
import { NEW_SKILL, skillsAfter } from "../../store/skill.ts";

describe("skills after a match", () => {
  it("are OpenSkill's, by which release 1.0.0 rated", () => {
    const player = fc.record({
      mu: fc.double({ min: -20, max: 80, noNaN: true }),
      sigma: fc.double({ min: 0.1, max: 9, noNaN: true }),
      place: fc.nat(5),
    });
    assert.deepEqual(NEW_SKILL, rating());
    fc.assert(
      fc.property(fc.array(player, { minLength: 2, maxLength: 26 }), (players) => {
        const rank = players.map(({ place }) => place);
        const theirs = rate(
          players.map(({ mu, sigma }) => [{ mu, sigma }]),
          { rank },
        ).flat();
        skillsAfter(players, rank).forEach(({ mu, sigma }, i) => {
          assert.ok(Math.abs(mu - theirs[i].mu) < 1e-9, `mu ${mu}, not ${theirs[i].mu}`);
          assert.ok(Math.abs(sigma - theirs[i].sigma) < 1e-9, `sigma ${sigma}`);
        });
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});
