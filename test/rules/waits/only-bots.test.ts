import assert from "node:assert/strict";
import { blackjack, tictactoe } from "../../../games/index.ts";
import { Machine } from "../../../rules/machine.ts";
import { onlyBotsPlay } from "../../../rules/waits/only-bots.ts";
import { parseOptions } from "../../../rules/options.ts";

/** A person in seat 0, and two bots. */
function started({ name, rules }, options: object) {
  const header = { game: name, version: rules.version, secret: "0".repeat(64) };
  const machine = new Machine(rules, { ...header, options: parseOptions(rules, options) });
  for (const bot of [undefined, "easy", "hard"] as const) {
    machine.apply({ type: "join", player: String(bot), name: "P", bot });
  }
  machine.apply({ type: "start" });
  const { state } = machine;
  const onlyBots = () => onlyBotsPlay(rules, state.seats, () => rules.shared(state.world));
  return { machine, state, world: state.world as any, onlyBots };
}

describe("a match that only bots still play", () => {
  it("is one whose person is broke, but not all in, and goes to the leader as it stands", () => {
    const { machine, state, world, onlyBots } = started(blackjack, { rules: "casino" });
    for (const [seat, amount] of [1000, 10, 10].entries()) {
      assert.equal(
        machine.apply({ type: "move", seat, move: { action: "bet", amount } }),
        undefined,
      );
    }
    assert.deepEqual([world.players[0].chips, onlyBots()], [0, false]);
    world.players[0].hands = [];
    world.players[1].chips = 5000;
    assert.equal(onlyBots(), true);
    machine.apply({ type: "finish" });
    const chips = Object.fromEntries(world.players.map((player, seat) => [seat, player.chips]));
    assert.deepEqual([state.outcome!.winners, state.outcome!.scores], [[1], chips]);
  });

  it("ends without a winner where the rules have none to give", () => {
    const { machine, state, onlyBots } = started(tictactoe, { players: 3 });
    assert.equal(onlyBots(), false);
    machine.apply({ type: "leave", seat: 0, reason: "resigned" });
    assert.equal(onlyBots(), true);
    machine.apply({ type: "finish" });
    assert.deepEqual(state.outcome, { winners: [], reason: "stopped", halted: true });
  });
});
