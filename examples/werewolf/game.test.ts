import assert from "node:assert/strict";
import { test } from "node:test";
import { localMatch } from "roomwright/testing";
import { werewolf } from "./game.ts";

/** The first night among seven, and who is who. */
function firstNight() {
  const match = localMatch(werewolf, { seats: 7 });
  const all = (role: string) =>
    match.world.roles.flatMap((its, seat) => (its === role ? seat : []));
  const [[seer], [doctor]] = [all("seer"), all("doctor")];
  return { match, pack: all("wolf"), seer, doctor, villagers: all("villager") };
}

test("the night shows the village nothing, and lasts its time", () => {
  const { match, pack, seer, villagers } = firstNight();
  const before = match.view(villagers[0]);
  match.move(pack[0], { type: "pick", target: villagers[0] });
  match.move(seer, { type: "pick", target: pack[1] });
  assert.equal(match.view(seer).own.roles[pack[1]], "wolf");
  assert.equal(match.view(pack[1]).own.prey, villagers[0]);
  match.advance(19_999);
  assert.deepEqual(match.view(villagers[0]), before);
  match.advance(1);
  assert.equal(match.view().shared.alive[villagers[0]], false);
});

test("a bot does not follow the pack to a prey that has left", async () => {
  const { match, pack, villagers } = firstNight();
  match.move(pack[0], { type: "pick", target: villagers[0] });
  match.resign(villagers[0]);
  assert.equal(match.move(pack[1], await match.botMove(pack[1])), undefined);
});

test("the doctor saves whom the wolves pick", () => {
  const { match, pack, seer, doctor } = firstNight();
  for (const seat of [...pack, doctor]) match.move(seat, { type: "pick", target: seer });
  match.expire();
  assert.deepEqual(match.view().shared.news, [{ day: 1, of: "night", victim: null }]);
});

test("a player who is ready can still accuse, and the talk gets no longer", () => {
  const { match } = firstNight();
  match.advance(30_000);
  match.move(0, { type: "pass" });
  assert.equal(match.move(0, { type: "accuse", target: 1 }), undefined);
  assert.equal(match.msLeft, 110_000);
});

test("the village wins as a team, its dead included", () => {
  const { match, pack, seer } = firstNight();
  match.move(pack[0], { type: "pick", target: seer });
  for (const wolf of pack) {
    while (match.world.phase !== "vote") match.expire();
    for (const seat of match.awaited) {
      match.move(seat, seat === wolf ? { type: "pass" } : { type: "pick", target: wolf });
    }
  }
  const village = [0, 1, 2, 3, 4, 5, 6].filter((seat) => !pack.includes(seat));
  assert.deepEqual(match.outcome, { winners: village, reason: "village", teams: [village, pack] });
});
