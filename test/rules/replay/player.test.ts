import assert from "node:assert/strict";
import { tictactoe, wolf } from "../../../games/index.ts";
import { TICKS_PER_SECOND } from "../../../rules/contract.ts";
import { throughJson } from "../../../rules/data.ts";
import { seededRandom } from "../../../rules/fairness.ts";
import { localMatch } from "../../../rules/local-match.ts";
import { ReplayPlayer } from "../../../rules/replay/player.ts";

describe("the replay player", () => {
  it("shows the same world after any seek in ten minutes of Wolf as play did", async () => {
    const ticks = 600 * TICKS_PER_SECOND;
    const random = seededRandom("seeks");
    const moments = [ticks, 0, 1, 63, 64, 65, ticks - 1];
    while (moments.length < 60) moments.push(random.int(ticks));
    const wanted = new Set(moments);

    const match = localMatch(wolf, { seats: 2, options: { practice: true } });
    const worlds = new Map([[0, throughJson(match.world)]]);
    for (let tick = 1; tick <= ticks; tick++) {
      const wanders = { forward: 1, strafe: 0, turn: (tick >> 4) % 3 === 0 ? 60 : 0, fire: false };
      // Each kill adds an enemy, and a crowd would only make the test slow.
      const fights = tick % 3000 < 120;
      const input = fights ? { ...(await match.botMove(0)), lag: tick % 7 } : wanders;
      match.step({ 0: input, 1: { ...wanders, strafe: 1 } });
      if (wanted.has(tick)) worlds.set(tick, throughJson(match.world));
    }
    assert.ok(match.view().shared.enemies.length > 2, "a fight took place");

    const player = new ReplayPlayer(wolf.rules, throughJson(match.journal));
    assert.equal(player.length, ticks);
    for (const moment of moments) {
      player.seek(moment);
      assert.deepEqual(throughJson(player.state.world), worlds.get(moment), `tick ${moment}`);
    }
  });

  it("counts from the start of play, and keeps within the match", () => {
    const match = localMatch(tictactoe, { seats: 2 });
    const moves = [0, 1, 2].map((x) => ({ x, y: 0, z: 0 }));
    moves.forEach((move, turn) => match.move(turn % 2, move));
    const player = new ReplayPlayer(tictactoe.rules, match.journal);
    assert.deepEqual(
      player.moves(),
      moves.map((move, turn) => ({ position: turn + 1, seat: turn % 2, move })),
    );
    for (const [asked, reached] of [
      [99, 3],
      [-1, 0],
      [2.7, 2],
      [NaN, 0],
    ]) {
      player.seek(asked);
      assert.equal(player.position, reached);
    }
    player.seek(3);
    assert.deepEqual(player.step(), []);
    assert.deepEqual(player.view(0)!.shared, match.view(0).shared);
  });

  it("says which entry the rules refuse", () => {
    const { header, entries } = localMatch(tictactoe, { seats: 2 }).journal;
    const outOfTurn = { type: "move", seat: 1, move: { x: 0, y: 0, z: 0 } } as const;
    const player = new ReplayPlayer(tictactoe.rules, { header, entries: [...entries, outOfTurn] });
    assert.throws(() => player.step(), /a move entry is refused: .*turn/);
  });
});
