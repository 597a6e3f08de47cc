import assert from "node:assert/strict";
import type { Store } from "../../store/store.ts";
import { playOn } from "./writes.ts";

export function keepsResults(store: () => Store) {
  const play = (id: string, how = {}) => playOn(store(), id, how);
  const changes = async (id: string) =>
    (await store().summary(id))!.seats.map((seat) => seat.ratingChange);
  const ranking = async (player: string) => (await store().rankingsOf(player))[0];
  const board = async (by: "rating" | "score") =>
    (await store().leaderboard("duel", by, 9)).map((each) =>
      by === "score" ? `${each.player} ${each.best}` : each.player,
    );

  it("rates by places, and a draw evenly", async () => {
    await play("won", { outcome: { winners: [1] } });
    const [ann, bob] = await changes("won");
    assert.ok(ann! < 0 && bob! > 0);
    assert.deepEqual(
      [await ranking("bob"), await ranking("ann")].map((s) => [s.name, s.rating, s.wins]),
      [
        ["BOB", 1000 + bob!, 1],
        ["ANN", 1000 + ann!, 0],
      ],
    );
    const scores = { 0: 1, 1: 9, 2: 5 };
    await play("scored", {
      players: ["c", "d", "e"],
      outcome: { winners: [1], scores },
      places: [3, 1, 2],
    });
    const [c, d, e] = await changes("scored");
    assert.ok(d! > e! && e! > c!);
    await play("drawn", { players: ["f", "g"], outcome: { winners: [] } });
    const [f, g] = await changes("drawn");
    assert.equal(f, g);
  });

  it("rates the losers by their places, whatever their scores", async () => {
    const isFalling = (list) => list.every((change, i) => i === 0 || change < list[i - 1]);
    const scores = { 0: 49, 1: 76, 2: 82, 3: 105 };
    await play("low", { players: ["a", "b", "c", "d"], outcome: { scores }, places: [1, 2, 3, 4] });
    assert.ok(isFalling(await changes("low")));
    const ranks = { 0: 3, 1: 2, 2: 1 };
    await play("ranked", {
      players: ["e", "f", "g"],
      outcome: { winners: [2], ranks },
      places: [3, 2, 1],
    });
    assert.ok(isFalling((await changes("ranked")).reverse()));
  });

  it("rates a team as one player, whatever its size, and one team alone not at all", async () => {
    await play("duel");
    const [won, lost] = await changes("duel");
    const outcome = {
      winners: [0, 1, 2],
      teams: [
        [0, 1, 2],
        [3, 4],
      ],
    };
    await play("teams", { players: ["a", "b", "c", "d", "bot"], outcome });
    assert.deepEqual(await changes("teams"), [won, won, won, lost, undefined]);
    await play("co-op", { players: ["e", "f"], outcome: { winners: [0, 1], teams: [[0, 1]] } });
    assert.deepEqual(await changes("co-op"), [undefined, undefined]);
  });

  it("counts a solo match for the best score alone, and an unrated one for nothing", async () => {
    await play("a", { players: ["ann"], outcome: { scores: { 0: 70 } } });
    await play("b", { players: ["ann"], outcome: { scores: { 0: 30 } } });
    await play("c", { players: ["ann"], outcome: { scores: { 0: 99 } }, rated: false });
    assert.deepEqual(await store().leaderboard("duel", "score", 5), [
      { game: "duel", player: "ann", name: "ANN", rating: 1000, best: 70, matches: 2, wins: 2 },
    ]);
  });

  it("keeps a rating and a board for each kind", async () => {
    const playKind = (id, score, kind?) =>
      playOn(
        store(),
        id,
        { players: ["ann", "bob"], outcome: { winners: [kind ? 1 : 0], scores: { 0: score } } },
        { kind },
      );
    await playKind("a", 5);
    await playKind("b", 9, "blitz");
    const [usual, blitz] = await store().rankingsOf("ann");
    assert.deepEqual([usual.kind, usual.wins, blitz.kind, blitz.wins], [undefined, 1, "blitz", 0]);
    assert.equal(blitz.rating, (await ranking("bob")).rating);
    assert.deepEqual(await board("score"), ["ann 5"]);
    assert.deepEqual(await store().leaderboard("duel", "score", 9, "blitz"), [blitz]);
  });

  it("gives whoever left a winning team none of its gain", async () => {
    const outcome = {
      winners: [0],
      teams: [
        [0, 1],
        [2, 3],
      ],
    };
    await play("a", { players: ["a", "b", "c", "d"], outcome, left: [1], places: [1, 3, 2, 2] });
    const [winner, leaver, loser] = await changes("a");
    assert.ok(winner! > loser! && loser! > leaver! && leaver! < 0);
  });

  it("lists a rating once it has met three different opponents, team mates apart", async () => {
    for (let n = 0; n < 5; n++) await play(`again${n}`);
    const outcome = {
      winners: [0, 1],
      teams: [
        [0, 1],
        [2, 3],
      ],
    };
    await play("teams", { players: ["ann", "cat", "bob", "dan"], outcome });
    assert.deepEqual(await board("rating"), []);
    await play("third", { players: ["ann", "cat"] });
    assert.deepEqual(await board("rating"), ["ann", "cat"]);
    await play("later");
    assert.deepEqual(await board("rating"), ["ann", "cat"]);
  });

  it("takes no best from a seat without a score", async () => {
    await play("a", { outcome: { scores: { 0: -5 } } });
    await play("b");
    assert.deepEqual([await board("score"), (await ranking("bob")).best], [["ann -5"], null]);
  });

  it("keeps each player's lowest score where that wins, if it was played to the end", async () => {
    const golf = (id: string, players: string[], scores: object, left: number[] = []) =>
      play(id, { players, outcome: { scores }, left, lowestWins: true });
    await golf("a", ["ann", "bob", "cat"], { 0: 70, 1: 72 });
    await golf("b", ["ann", "bob", "cat"], { 0: 80, 1: 68, 2: 3 }, [2]);
    await golf("resigned", ["ann", "bob"], { 0: 4, 1: 5 }, [1]);
    await golf("solo", ["dan"], { 0: 69 });
    assert.deepEqual(await board("score"), ["bob 68", "dan 69", "ann 70"]);
    assert.deepEqual([(await ranking("ann")).best, (await ranking("cat")).best], [70, null]);
  });
}
