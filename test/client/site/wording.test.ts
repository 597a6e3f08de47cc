import assert from "node:assert/strict";
import { leftText, namesOf, resultText } from "../../../client/site/text/wording.ts";
import { seatColor, seatName, seatSymbol } from "../../../client/view/look.ts";
import { newsOf } from "../../../examples/werewolf/words.ts";
import { headline } from "../../../games/blackjack/view/moment.ts";

const named = (...names) => names.map((name) => ({ name }));

describe("what the site says", () => {
  const seats = named("Ann", "Bob");

  it("calls a stopped match stopped, with its scores, however the server ended it", () => {
    for (const halted of [true, undefined] as const) {
      const outcome = { winners: [], reason: "stopped", halted };
      assert.equal(resultText(outcome, seats).headline, "Stopped");
      assert.deepEqual(resultText({ ...outcome, scores: { 0: 12, 1: 0 } }, seats, 1), {
        headline: "Stopped",
        detail: "The match ended early. Ann 12 · You 0",
      });
    }
  });

  it("does not tell a winner that they were eliminated", () => {
    assert.deepEqual(resultText({ winners: [0], reason: "eliminated" }, seats, 0), {
      headline: "You win",
      detail: "Last one standing",
    });
  });

  it("keeps names that run from right to left from reordering a sentence", () => {
    assert.equal(namesOf(named("דנה", "علي", "Ann")), "\u2068דנה\u2069, \u2068علي\u2069 and Ann");
    assert.equal(seatName({ seats: named("אבגדהוזח") }, 0, 4), "\u2068אבג…\u2069");
  });

  it("keeps the number of a name that it cuts", () => {
    assert.equal(seatName({ seats: named("Medium bot 12") }, 0, 8), "Medi… 12");
  });

  it("gives every seat a mark of its own, and a dozen a colour too", () => {
    const many = [...Array(250).keys()];
    assert.equal(new Set(many.map(seatSymbol)).size, 250);
    assert.equal(new Set(many.slice(0, 12).map(seatColor)).size, 12);
  });

  it("gives no place between two teams, though leavers rank below both", () => {
    const teams = [[0], [1, 2]];
    const outcome = { winners: [0], reason: "won", teams, ranks: { 0: 1, 1: 2, 2: 2, 3: 3 } };
    for (const seat of [1, 3]) {
      assert.equal(resultText(outcome, named("A", "B", "C", "D"), seat).detail, "");
    }
  });

  it("gives a long time in days", () => {
    assert.deepEqual([90 * 86_400_000 - 1, 7_260_000].map(leftText), ["89 days 23 h", "2 h 1 min"]);
  });

  it("tells a tied vote from none in Werewolf", () => {
    const news = (votes) => newsOf({} as any, { day: 1, of: "vote", victim: null, votes });
    assert.match(news([1, 0]), /^The vote was tied/);
    assert.match(news([null, null]), /^Nobody voted/);
  });

  it("asks no bet of a Blackjack player without chips", () => {
    const table = { stage: "betting", players: [{ chips: 0 }, { chips: 5 }] };
    const said = (seat) => headline({ live: true, seat } as any, { table } as any);
    assert.deepEqual([said(0), said(1)], ["You are out of chips", "Place your bets"]);
  });
});
