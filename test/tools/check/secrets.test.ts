import assert from "node:assert/strict";
import type { Game } from "../../../match/game.ts";
import { plannerOf } from "../../../tools/check/plans.ts";
import { playJournal, playMatch } from "../../../tools/check/runs.ts";
import { notesOn, unreached } from "../../../tools/check/seen.ts";
import { subjectOf } from "../../../tools/check/subject.ts";
import * as games from "../../fixtures/secretive.ts";

function checked(name: keyof typeof games, seatData: unknown[] = [], parts = {}) {
  const settings = { matches: 16, seconds: 1, seed: "1", allowed: [], seatData };
  const subject = subjectOf({ ...games[name], ...parts } as Game, settings);
  const planOf = plannerOf(subject, {});
  let run;
  for (let index = 0; index < settings.matches && !run?.fault; index++) {
    run = playMatch(subject, { ...planOf(index), probeAt: undefined });
  }
  const notes = [...notesOn(subject.game, subject.seen, seatData.length > 0)].slice(1);
  return { subject, run: run!, notes };
}

describe("check, on what rules declare of their secrets", function () {
  this.timeout(120_000);

  for (const [name, what, kind, message] of [
    [
      "stacked",
      "a pile that scramble forgot",
      "scramble",
      /^world\.pile is a secret that outlives/,
    ],
    ["reshuffled", "what a pile holds, in any order", "scramble", /^world\.pile is a secret/],
    [
      "palming",
      "a card in a variable",
      "scramble",
      /from world\.pile\[\d\], which round\(\) holds in a variable/,
    ],
    [
      "watching",
      "another seat's hidden move",
      "scramble",
      /^world\.hands is a secret .* seat 1 knows/,
    ],
    [
      "brazen",
      "the pile of a game that claims to be open",
      "scramble",
      /^world\.pile .* secrets: false\.$/,
    ],
    [
      "flashing",
      "a secret that only a shown step has",
      "leak",
      /^A view that match\.show\(\) notes, at steps\.0\.shared\.up, tells/,
    ],
    [
      "dealing",
      "a shown step with a secret that is just drawn",
      "leak",
      /^A view that match\.show/,
    ],
    [
      "hinting",
      "a step's label that follows a secret",
      "leak",
      /^A label of match\.show\(\) tells/,
    ],
    [
      "peeking",
      "a marked answer that turns a card",
      "undo",
      /can be taken back, but shows .* shared\.top/,
    ],
    [
      "probing",
      "a marked move that seldom goes otherwise",
      "undo",
      /shows seat \d a secret.* shared\.safe/,
    ],
  ] as const) {
    it(`names ${what}, and again from the journal`, () => {
      const { subject, run } = checked(name);
      assert.equal(run.fault?.kind, kind);
      assert.match(run.fault.message, message);
      assert.equal(playJournal(subject, run, kind).fault?.message, run.fault.message);
    });
  }

  for (const [name, what] of [
    ["fair", "a whole scramble, and a mark on a harmless answer"],
    ["discreet", "steps that show a public die, and a label that reaches nobody"],
    ["hidden", "a move that is transformed, and a leftover that never matters"],
  ] as const) {
    it(`passes ${what}`, () => {
      const { run, notes } = checked(name);
      assert.deepEqual([run.fault, notes], [undefined, []]);
    });
  }

  it("blames a game's own bot for what scramble forgot only if it searches", () => {
    const faultWith = (move) => checked("stacked", [], { bot: { move } }).run.fault?.kind;
    assert.equal(
      faultWith((_view, turn) => turn.random.pick(turn.moves())),
      undefined,
    );
    assert.equal(
      faultWith((_view, turn) => turn.search()),
      "scramble",
    );
  });

  it("passes seatData that is first read in play, since no bot's copy has another seat's", () => {
    assert.equal(checked("smuggling", [true, false]).run.fault, undefined);
  });

  it("takes a turn's actions, out of turn and free ones too, and names those that it never could", () => {
    const { subject, run } = checked("bartering");
    assert.equal(run.fault, undefined);
    const notes = unreached([{ questions: [], endings: [], missed: [] }], subject.seen);
    assert.deepEqual([...notes], ['never taken: "retire"']);
  });

  it("says that undo was never on offer", () => {
    assert.match(checked("unmarked").notes.join(), /^Undo was never on offer/);
  });
});
