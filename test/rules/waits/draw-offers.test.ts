import assert from "node:assert/strict";
import { oneleft, tictactoe } from "../../../games/index.ts";
import { localMatch } from "../../../rules/local-match.ts";

const [OFFER, ACCEPT, DECLINE] = (["offer", "accept", "decline"] as const).map((draw) => ({
  draw,
}));

for (const game of [tictactoe, oneleft]) {
  describe(`draw offers and time controls in ${game.name}`, () => {
    const start = (options = {}) => localMatch<any>(game, { options });
    const play = (match) => match.move(match.awaited[0], match.moves(match.awaited[0])[0]);

    it("keep an offer through the offerer's own move, until it is accepted", () => {
      const match = start();
      assert.equal(match.move(1, ACCEPT), "No draw is on offer.");
      match.move(0, OFFER);
      assert.match(match.move(0, ACCEPT)!, /already agreed/);
      assert.deepEqual(match.moves(1), []);
      play(match);
      match.move(1, ACCEPT);
      assert.deepEqual(match.outcome, { winners: [], reason: "agreed" });
    });

    it("allow no second offer between a refusal and the next move", () => {
      const match = start();
      match.move(1, OFFER);
      match.move(0, DECLINE);
      assert.match(match.move(1, OFFER)!, /declined/);
      play(match);
      assert.equal(match.move(1, OFFER), undefined);
      assert.match(match.move(0, { draw: "yes" })!, /^Bad move: draw: /);
    });

    it("give a bank in place of the turn's limit, or days", () => {
      const match = start({ clock: "5+3" });
      match.advance(100_000);
      play(match);
      assert.deepEqual([match.banks, match.msLeft], [[203_000, 300_000], 300_000]);
      match.advance(300_000);
      assert.deepEqual(match.outcome, { winners: [0], reason: "timeout" });
      assert.equal(start({ clock: "14 days" }).msLeft, 14 * 86_400_000);
      assert.deepEqual([start().msLeft, start().banks], [60_000, undefined]);
    });
  });
}

describe("a draw among three", () => {
  it("needs them all", () => {
    const match = localMatch(tictactoe, { options: { players: 3 } });
    match.move(2, OFFER);
    match.move(1, ACCEPT);
    assert.equal(match.outcome, undefined);
    match.move(0, ACCEPT);
    assert.equal(match.outcome?.reason, "agreed");
  });
});

describe("One Left alone", () => {
  it("has no clock unless its player sets one", () => {
    const msLeft = (more) => localMatch(oneleft, { options: { players: 1, ...more } }).msLeft;
    assert.deepEqual([msLeft({}), msLeft({ turnSeconds: 5 })], [undefined, 5000]);
  });
});
