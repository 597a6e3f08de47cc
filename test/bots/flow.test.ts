import assert from "node:assert/strict";
import { rules as hearts } from "../../examples/hearts/rules.ts";
import { imaginedBy } from "../../bots/playout.ts";
import { throughJson } from "../../rules/data.ts";
import { flowRules, seededRandom } from "../../rules/index.ts";
import { Machine } from "../../rules/machine.ts";
import { positionOf } from "../../rules/position.ts";
import { localMatch } from "../../rules/testing.ts";
import { legalMoves } from "../../rules/waits/wait.ts";
import { playFixture } from "../../tools/playtest/match.ts";
import { shareOf } from "../../tools/report/shares.ts";

const suits = { choices: () => [0, 1, 2, 3] };
const flow = (round, parts = {}) => ({
  rules: flowRules({ seats: 2, setup: () => ({}), shared: (world) => world, round, ...parts }),
});
const secrets = { own: () => ({}), scramble() {} };
const winIf = (right) => ({ winners: [right ? 0 : 1] });

async function assertChance(game, before) {
  let won = 0;
  for (let index = 0; index < 320; index++) {
    const match = localMatch(game, { seed: String(index) });
    before(match, index);
    assert.equal(match.move(0, await match.botMove(0, "easy")), undefined);
    won += Number(match.outcome.winners[0] === 0);
  }
  const { low, high } = shareOf(won, 320);
  assert.ok(low < 1 / 4 && 1 / 4 < high, `won ${won} of 320`);
}

describe("the stock bot in a flow", () => {
  const answer = (match, index) => assert.equal(match.move(1, { answer: index % 4 }), undefined);

  it("guesses a sealed answer no better than chance", async () => {
    function* round(_, match) {
      const answers = yield* match.askEach(match.seats, "suit", suits);
      return winIf(answers[0] === answers[1]);
    }
    for (const parts of [{}, secrets]) await assertChance(flow(round, parts), answer);
  });

  it("guesses no better an answer or a draw that only a variable holds", async () => {
    function* asked(_, match) {
      const hidden = yield* match.ask(1, "hide", suits);
      return winIf((yield* match.ask(0, "guess", suits)) === hidden);
    }
    function* drawn(_, match) {
      const hidden = match.random.int(4);
      return winIf((yield* match.ask(0, "guess", suits)) === hidden);
    }
    for (const parts of [{}, secrets]) {
      await assertChance(flow(asked, parts), answer);
      await assertChance(flow(drawn, parts), () => {});
    }
  });

  it("finds the best pick of several", async () => {
    function* round(_, match) {
      const picked = yield* match.ask(0, "take", {
        choices: () => [...Array(13).keys()],
        count: 3,
      });
      const sum = picked.reduce((a, b) => a + b) + match.random.int(3);
      return { winners: [1], scores: { 0: sum, 1: 99 } };
    }
    for (const parts of [{}, secrets]) {
      const { answer } = await localMatch(flow(round, parts)).botMove(0, "medium");
      assert.ok(answer.reduce((a, b) => a + b) >= 31, String(answer));
    }
  });

  it("discounts a late change of standing, unless it comes with the end of the round", async () => {
    const saving = (payday) =>
      flow(
        function* (world, match) {
          const plan = yield* match.ask(0, "plan", { choices: () => ["spend", "save"] });
          if (plan === "spend") world.gold += 10;
          for (let day = 1; day <= 6; day++) {
            yield* match.ask(0, "work", { choices: () => ["work"] });
            if (plan === "save" && day === payday) world.gold += 11;
          }
        },
        {
          ...secrets,
          setup: () => ({ gold: 0 }),
          standing: ({ gold }, seat) => (seat === 0 ? gold : 0),
        },
      );
    assert.deepEqual(await localMatch(saving(5)).botMove(0, "medium"), { answer: "spend" });
    assert.deepEqual(await localMatch(saving(6)).botMove(0, "medium"), { answer: "save" });
  });

  it("takes a window that wins, and passes one that loses", async () => {
    for (const good of [true, false]) {
      const game = flow(function* (_, match) {
        const first = yield* match.askFirst([0], "grab", { choices: () => ["grab"], ms: 1000 });
        return winIf((first !== undefined) === good);
      });
      assert.deepEqual(
        await localMatch(game).botMove(0, "medium"),
        good ? { answer: "grab" } : { pass: true },
      );
    }
  });

  it("takes fewer points at Hearts than random players", function () {
    this.timeout(120_000);
    const points = [0, 0];
    for (let deal = 0; deal < 16; deal++) {
      const header = {
        game: "hearts",
        version: 1,
        options: { target: 1 },
        secret: "",
        seed: `${deal}`,
      };
      const players = [0, 1, 2, 3].map((seat) => (seat === deal % 4 ? "medium" : "random"));
      const { outcome, fault, choices } = playFixture(
        { rules: hearts },
        { header, players, maxSteps: 200 },
        false,
      );
      assert.equal(fault, undefined);
      assert.deepEqual(choices.widths.slice(0, 5), [286, 286, 286, 286, 1]);
      players.forEach(
        (player, seat) => (points[Number(player === "random")] += outcome.scores[seat]),
      );
    }
    assert.ok(points[0] < (0.75 * points[1]) / 3, String(points));
  });
});

describe("a flow that starts from a position", () => {
  function seated(secret, start) {
    const machine = new Machine(hearts, {
      game: "hearts",
      version: 1,
      options: { target: 1 },
      secret,
    });
    for (const player of "abcd") machine.apply({ type: "join", player, name: player });
    assert.equal(machine.apply({ type: "start", ...start }), undefined);
    return machine;
  }
  function step(machine) {
    const [seat] = machine.state.wait.seats;
    const move =
      seat === undefined ? undefined : legalMoves(hearts, machine.view(seat), seat, true)[0];
    assert.equal(
      machine.apply(move ? { type: "move", seat, move } : { type: "timeout" }),
      undefined,
    );
    assert.equal(machine.fault, undefined);
  }

  it("keeps the seat's hand, redeals the others, and plays to its end through snapshots", () => {
    for (const steps of [2, 8, 15]) {
      const first = seated("one");
      for (let count = 0; count < steps; count++) step(first);
      const scrambled = imaginedBy(hearts, first.state, 0)(seededRandom("again"));
      let second = seated("two", { from: throughJson(positionOf({}, scrambled, "id", steps)) });
      assert.deepEqual(second.view(0).own, first.view(0).own);
      assert.notDeepEqual(second.view(1).own, first.view(1).own);
      while (!second.state.outcome) {
        step(second);
        second = new Machine(hearts, second.header, second.snapshot());
      }
      assert.equal(second.state.outcome.reason, "fewest points");
    }
  });
});
