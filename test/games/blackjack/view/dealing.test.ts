import assert from "node:assert/strict";
import { beatsBetween, jumpTo } from "../../../../games/blackjack/view/beats.ts";
import {
  layHands,
  MAX_WIDTH,
  MIN_WIDTH,
  plateBox,
} from "../../../../games/blackjack/view/layout.ts";
import { blackjack } from "../../../../games/blackjack/game.ts";
import { seededRandom } from "../../../../rules/index.ts";
import { localMatch } from "../../../../rules/testing.ts";

/** The table before and after each step of a match of random legal play. */
function* steps(rules) {
  const match = localMatch(blackjack, { seats: 4, options: { rules, rounds: 100 }, seed: rules });
  const random = seededRandom("dealing");
  while (!match.outcome) {
    const before = match.view().shared;
    const [seat] = match.awaited;
    if (seat === undefined) match.expire();
    else if (before.stage === "betting") match.move(seat, { action: "bet", amount: 3 });
    else match.move(seat, random.pick(match.moves(seat)));
    yield [before, match.view().shared];
  }
}

const handsOn = ({ players }) => players.flatMap(({ hands }) => hands);

/** The hole card counts once when it is laid down, and again when it turns. */
function cardsOn(table) {
  const { cards, hole } = table.dealer;
  const dealer = cards.length + Number(hole || cards.length > 1);
  return handsOn(table).reduce((sum, hand) => sum + hand.cards.length, dealer);
}

describe("Blackjack's dealing, on a screen", () => {
  for (const rules of ["party", "casino"]) {
    it(`shows one card at a time and the result last, under ${rules} rules`, () => {
      for (const [from, to] of steps(rules)) {
        const beats = beatsBetween(from, to)!;
        assert.equal(beats.at(-1)!.table, to);
        let count = cardsOn(from);
        for (const { kind, table } of beats) {
          assert.notEqual(kind, "jump");
          assert.equal(cardsOn(table), kind === "clear" ? 0 : count + Number(kind === "card"));
          count = cardsOn(table);
          if (table === to) continue;
          assert.ok(handsOn(table).every(({ result }) => result === ""));
          const wins = ({ players }) => players.map((player) => player.wins);
          assert.deepEqual(wins(table), wins(from));
        }
      }
    });
  }

  it("jumps when a replay goes back, or a phone has slept through a round", () => {
    const all = [...steps("party")];
    const kinds = (from, to) => (beatsBetween(from, to) ?? [jumpTo(to)]).map(({ kind }) => kind);
    for (const [from, to] of all.filter(([a, b]) => cardsOn(a) !== cardsOn(b))) {
      assert.deepEqual(kinds(to, from), ["jump"]);
    }
    assert.deepEqual(kinds(all[0][0], all[40][1]), ["jump"]);
  });

  it("keeps the longest hands within their seat's width", () => {
    for (const width of [MIN_WIDTH, MAX_WIDTH]) {
      for (const counts of [[2], [21], [9, 2], [3, 12, 2], [8, 8, 8, 8]]) {
        const plate = plateBox(0, 7, width);
        for (const card of layHands(counts, plate).flatMap(({ cards }) => cards)) {
          assert.ok(Math.abs(card.x - plate.x) + card.width / 2 <= plate.width / 2);
        }
      }
    }
  });
});
