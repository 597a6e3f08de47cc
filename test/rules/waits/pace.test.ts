import assert from "node:assert/strict";
import { blackjack, nuggets, tictactoe, wolf } from "../../../games/index.ts";
import { Machine } from "../../../rules/machine.ts";
import { parseOptions } from "../../../rules/options.ts";
import { paceOf } from "../../../rules/waits/pace.ts";
import { race } from "../../support/games.ts";

function paceWith(rules, options = {}) {
  const header = { game: "g", version: 1, secret: "1".repeat(64) };
  const lobby = new Machine(rules, { ...header, options: parseOptions(rules, options) });
  const before = JSON.stringify(lobby.state);
  const { clock, race } = paceOf(lobby);
  assert.equal(JSON.stringify(lobby.state), before);
  return race ? `${clock} race` : clock;
}

describe("the pace of a match that has not started", () => {
  it("is read from the first turns of a copy", () => {
    assert.equal(paceWith(tictactoe.rules), "short");
    assert.equal(paceWith(tictactoe.rules, { clock: "10+5" }), "short");
    assert.equal(paceWith(tictactoe.rules, { clock: "3 days" }), "long");
    assert.equal(paceWith(tictactoe.rules, { turnSeconds: 0 }), "none");
    assert.equal(paceWith(blackjack.rules), "short");
    assert.equal(paceWith(nuggets.rules), "none race");
    assert.equal(paceWith(wolf.rules), "short race");
  });

  it("is short if a clock begins only after the first move, and survives rules that throw", () => {
    const next = ({ total, turn }) => ({ wait: [turn], ms: total > 0 ? 30_000 : undefined });
    assert.equal(paceWith({ ...race.rules, next }), "short");
    assert.equal(paceWith(race.rules, { fault: "setup" }), "none");
    assert.equal(paceWith(race.rules, { fault: "shared", ms: 86_400_000 }), "long");
  });
});
