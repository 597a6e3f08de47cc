import assert from "node:assert/strict";
import { changesInWords } from "../../../client/site/generic-view/words.ts";
import { defineGame } from "../../../match/game.ts";
import { race } from "../../support/games.ts";

describe("the generic view's own lines", () => {
  const seats = [{ name: "דוד" }, { name: "Bo" }];
  const said = (from, to, declared = {}) =>
    changesInWords(from, to, { seats, bySeat: [], seatFields: [], ...declared })
      .replaceAll("\u2068", "<")
      .replaceAll("\u2069", ">");

  it("reads no meaning into a field's name", () => {
    const [from, to] = [
      { bids: [0, 0], leader: 0 },
      { bids: [0, 3], leader: 1 },
    ];
    assert.equal(said(from, to), "Bids #2 → 3 · Leader → 1");
  });

  it("names the seats that are declared, and isolates names and what a player wrote", () => {
    const from = { seeds: [0, 0], first: 1, said: [], votes: {} };
    const to = { seeds: [3, 0], first: 0, said: ["@1 שקרן"], votes: { 1: 0 } };
    const declared = {
      bySeat: ["shared.seeds", "shared.votes"],
      seatFields: ["shared.first", "shared.votes.*"],
    };
    assert.equal(
      said(from, to, declared),
      "Seeds <דוד> → 3 · First → <דוד> · Said + <@1 שקרן> · Votes Bo → <דוד>",
    );
  });

  it("names a list of seats, and leaves a number that is no seat's", () => {
    const seatFields = ["shared.out", "shared.turn"];
    assert.equal(
      said({ out: [], turn: 0 }, { out: [1, 0], turn: -1 }, { seatFields }),
      "Out + Bo, <דוד> · Turn → -1",
    );
  });

  it("refuses a declaration that is no path", () => {
    assert.throws(
      () => defineGame({ name: "race", rules: race.rules, bySeat: ["scores"] as never }),
      /its bySeat must be a list of paths/,
    );
  });
});
