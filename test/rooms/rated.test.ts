import assert from "node:assert/strict";
import { tictactoe } from "../../games/index.ts";
import { defineGame } from "../../match/game.ts";
import { defaultsOf, ratingFor } from "../../match/rated.ts";
import { race } from "../support/games.ts";
import { useServer } from "../support/rooms.ts";
import { startedMatch } from "../support/sdk.ts";
import { until } from "../support/until.ts";

// A rematch has the options as they were prepared, which are not those that were chosen.
const prepare = (options) => ({ ...options, goal: options.goal + 1 });
const withRated = (name: string, rated) => defineGame({ ...race, name, rated, prepare } as any);
const isFast = ({ ms }) => ms > 0 && ms < 100_000;

describe("a game that names its rated options", () => {
  const server = useServer({
    games: [
      withRated("timed", { options: ["ms"], kinds: { fast: isFast } }),
      withRated("named", { options: ["ms"], kinds: { fast: isFast, open: ({ ms }) => ms === 0 } }),
    ],
  });
  const api = async (path: string) => (await fetch(`${server.url}/api/${path}`)).json() as any;

  /** The kinds of rating that its first player has after such a match, and its rematch. */
  async function kindsAfter(game: string, options: object) {
    const { guests, rooms } = await startedMatch(server.url, game, 2, { options });
    async function play([first, second]) {
      for (const room of [first, second]) await room.request("move", { move: { add: 1 } });
      await second.request("resign");
    }
    await play(rooms as any);
    await rooms[0].request("rematch");
    const { id } = await rooms[1].request("rematch");
    const next = await Promise.all(guests.toReversed().map((guest) => guest.joinById(id)));
    await until(() => next[0].state.phase === "playing");
    await play(next as any);
    const { standings } = await api(`players/${guests[0].id}`);
    return standings.map(({ kind = "first", matches }) => `${kind} ${matches}`);
  }

  it("rates each match for its kind, and none in which another option is changed", async () => {
    assert.deepEqual(await kindsAfter("timed", { ms: 90_000 }), ["fast 2"]);
    assert.deepEqual(await kindsAfter("timed", { ms: 900_000 }), ["first 2"]);
    assert.deepEqual(await kindsAfter("timed", { ms: 90_000, goal: 11 }), []);
  });

  it("keeps the ratings that it had for the kind of its default options", async () => {
    assert.deepEqual(await kindsAfter("named", {}), ["first 2"]);
    assert.deepEqual(await kindsAfter("named", { ms: 900_000 }), []);
    assert.deepEqual(
      (await api("games")).map(({ kinds }) => kinds),
      [
        ["standard", "fast"],
        ["open", "fast"],
      ],
    );
  });

  it("has a leaderboard for each kind and no other", async () => {
    const status = async (kind) =>
      (await fetch(`${server.url}/api/leaderboards/timed?kind=${kind}`)).status;
    assert.deepEqual(await Promise.all(["standard", "fast", "open"].map(status)), [200, 200, 404]);
  });

  it("has a kind for each of the usual time controls", () => {
    const { rated, rules } = tictactoe;
    const rating = (options) => ratingFor(rated, rules.options!.parse(options), defaultsOf(rules));
    const clocks = ["per turn", "1+1", "3+2", "5+3", "10+5", "30+20", "1 day", "14 days"];
    assert.equal(
      clocks.map((clock) => rating({ clock })!.kind ?? "first").join(" "),
      "first bullet blitz blitz rapid classical daily daily",
    );
    assert.deepEqual(rating({ clock: "1+1", turnSeconds: 5 }), { kind: "bullet" });
    assert.deepEqual([rating({ turnSeconds: 0 }), rating({ size: 3 })], [undefined, undefined]);
  });

  it("is refused for an option that it lacks, or a kind that is no function", () => {
    assert.throws(
      () => withRated("x", { options: ["clock"] }),
      /names "clock", which is no option/,
    );
    assert.throws(() => withRated("x", { options: [], kinds: { fast: true } }), /rated.kinds/);
  });
});
