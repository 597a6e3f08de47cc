import assert from "node:assert/strict";
import { beatOf } from "../../../../games/blackjack/view/beats.ts";
import {
  layHands,
  MAX_WIDTH,
  MIN_WIDTH,
  plateBox,
} from "../../../../games/blackjack/view/layout.ts";
import { blackjack } from "../../../../games/blackjack/game.ts";
import { seededRandom } from "../../../../rules/index.ts";
import { Steps } from "../../../../client/view/steps.ts";
import { shownTo } from "../../../../rules/replay/film.ts";
import { ReplayPlayer } from "../../../../rules/replay/player.ts";
import { localMatch } from "../../../../rules/testing.ts";

/** The beats of a match of random legal play, as a replay's screen gets them. */
function beatsOf(rules) {
  const match = localMatch(blackjack, { seats: 4, options: { rules, rounds: 100 }, seed: rules });
  const random = seededRandom("dealing");
  while (!match.outcome) {
    const [seat] = match.awaited;
    if (seat === undefined) match.expire();
    else if (match.world.stage === "betting") match.move(seat, { action: "bet", amount: 3 });
    else match.move(seat, random.pick(match.moves(seat)));
  }
  const player = new ReplayPlayer(blackjack.rules, match.journal);
  const steps = new Steps(
    () => ({ view: player.view("public"), awaited: [] }),
    () => {},
  );
  const beats = [{ table: player.view("public")!.shared, kind: "jump" }] as any[];
  steps.add((step: any) => void beats.push(beatOf(step)));
  while (player.position < player.length) {
    player.step();
    steps.follow(shownTo(player, "spectator"));
  }
  return beats;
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
      const beats = beatsOf(rules);
      const wins = ({ players }) => players.map((player) => player.wins);
      for (const [index, { kind, table, dealing }] of beats.slice(1).entries()) {
        const before = beats[index].table;
        assert.notEqual(kind, "jump");
        assert.equal(
          cardsOn(table),
          kind === "clear" ? 0 : cardsOn(before) + Number(kind === "card"),
        );
        if (!dealing) continue;
        assert.notEqual(table.stage, "settled");
        assert.ok(handsOn(table).every(({ result }) => result === ""));
        assert.deepEqual(wins(table), wins(before));
      }
      assert.equal(beats.at(-1).kind, "result");
    });
  }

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
