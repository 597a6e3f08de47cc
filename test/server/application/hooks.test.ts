import assert from "node:assert/strict";
import { z } from "zod";
import { defineGame } from "../../../match/game.ts";
import { Refusal, turnRules } from "../../../rules/index.ts";
import { parseReplayFile } from "../../../rules/replay/file.ts";
import { createMetrics } from "../../../server/admin/metrics.ts";
import type { Hooks } from "../../../server/application/hooks.ts";
import { jumble, race } from "../../support/games.ts";
import { httpAs } from "../../support/http.ts";
import { roomOf, useServer } from "../../support/rooms.ts";
import { refusalOf, sdkAs } from "../../support/sdk.ts";
import { until } from "../../support/until.ts";

/** Each seat is shown its own data. The first move ends it. */
const decks = defineGame({
  name: "decks",
  rules: turnRules({
    seats: 2,
    move: z.object({}),
    setup: (_options, match) => ({ data: match.seats.map((s) => match.seatData(s)), over: false }),
    shared: () => ({}),
    own: ({ data }, seat) => ({ data: data[seat] }),
    moves: () => [{}],
    play: (world) => void (world.over = true),
    next: ({ over }) => (over ? { winners: [0] } : { wait: [0] }),
  }),
});

const never = () => new Promise<never>(() => {});

describe("an application's hooks", () => {
  /** What the hooks do in the test that is running. */
  let now: Hooks;
  beforeEach(() => void (now = {}));
  const server = useServer({
    games: [race, jumble, decks],
    limits: { joinHookMs: 400, hookMs: 400 },
    hooks: {
      identify: ({ token }) => (token === "stuck" ? never() : { id: token!, name: `N ${token}` }),
      seatData: (seat) => now.seatData?.(seat),
      onTurn: (turn) => now.onTurn?.(turn),
      onMatchEnd: (match) => now.onMatchEnd?.(match),
    },
  });
  const http = (player: string) => httpAs(server.url, player);
  const sdk = (player: string) => sdkAs(server.url, { id: player, name: "", token: player });
  const players = (...ids: string[]) => ids.map((id) => ({ id, name: id }));
  const open = async (game: string, ids: string[], settings = {}) =>
    (await server.service.open({ game, players: players(...ids), ...settings })).id;
  const metrics = () => createMetrics(server.service).registry.metrics();

  describe("seatData", () => {
    it("is asked once for each person's seat, however it is taken, and is journaled", async () => {
      let asked = 0;
      now.seatData = ({ player, game }) => ({ player, game, asked: ++asked });
      const { id } = await http("ann").create("decks");
      await sdk("bob").joinById(id);
      const room = await sdk("bob").joinById(id);
      const data = { player: "ann", game: "decks", asked: 1 };
      assert.deepEqual((await http("ann").join(id)).view.own, { data });
      assert.equal((await http("cat").join(id)).reason, "matchFull");
      await http("ann").move(id, {});
      const headers = { authorization: "Bearer ann" };
      const file = await (
        await fetch(`${server.url}/api/matches/${id}/replay`, { headers })
      ).text();
      const joins = parseReplayFile(file).entries.filter(({ type }) => type === "join");
      assert.deepEqual(
        joins.map((entry: any) => entry.data),
        [data, { player: "bob", game: "decks", asked: 2 }],
      );

      await Promise.all([room, await sdk("ann").joinById(id)].map((r) => r.request("rematch")));
      const rematch = await until(() => room.state.rematch);
      const again = roomOf(rematch).driver.match.machine.state.seats.map(
        ({ data }: any) => data.asked,
      );
      assert.deepEqual(again.sort(), [3, 4]);
      const opened = await open("decks", ["cat", "dan"]);
      assert.equal((await http("dan").turn(opened)).view.own.data.player, "dan");
    });

    it("refuses only that join, with a sentence, if it fails in any way", async () => {
      const { id } = await http("ann").create("jumble");
      await http("ann").call("POST", `/matches/${id}/start`);
      const general = "Your seat could not be prepared. Try again later.";
      for (const [seatData, sentence] of [
        [() => Promise.reject(new Refusal("Buy a deck.")), "Buy a deck."],
        [() => assert.fail("the password is hunter2"), general],
        [() => "x".repeat(70_000), general],
        [() => 1n, general],
        [never, general],
      ] as const) {
        now.seatData = seatData;
        const joins = [refusalOf(sdk("bob").joinById(id)), http("cat").join(id)] as const;
        assert.equal((await http("ann").move(id, { changes: 1 })).status, 200);
        assert.deepEqual([await joins[0], (await joins[1]).error], [sentence, sentence]);
      }
      assert.equal((await http("cat").create("race")).status, 403);
      await assert.rejects(open("race", ["a", "b"]), { name: "Refusal", message: general });
      assert.equal(roomOf(id).state.seats.length, 1);
      assert.ok(server.logs.some((line) => /hunter2.*seatData\(\) failed/.test(line)));
    });
  });

  it("gives up on a login that hangs", async () => {
    assert.equal((await http("stuck").call("GET", "/me")).status, 503);
  });

  describe("onTurn", () => {
    it("hears of each turn whose player has no socket and no long poll", async () => {
      const turns: any[] = [];
      now.onTurn = (turn) => turns.push(turn);
      const id = await open("race", ["ann", "bob"], { options: { goal: 99, ms: 86_400_000 } });
      const [first] = await until(() => turns.length > 0 && turns);
      assert.deepEqual([first.id, first.player], [id, "ann"]);
      assert.ok(Math.abs(first.deadline - Date.now() - 86_400_000) < 60_000);

      const polling = http("bob").turn(id, 60);
      await until(() => roomOf(id).driver.match.visitors.some(({ http }) => http?.polls));
      await sdk("ann").joinById(id);
      await http("ann").move(id, { add: 1 });
      await polling;
      await http("bob").move(id, { add: 1 });
      await http("ann").move(id, { add: 1 });
      await until(() => turns.length > 1);
      assert.deepEqual(
        turns.map(({ player }) => player),
        ["ann", "bob"],
      );
    });

    it("is repeated after a failure, but not once the turn is over", async () => {
      const calls: string[] = [];
      now.onTurn = ({ player }) => (calls.push(player) === 1 ? never() : assert.fail("down"));
      const id = await open("race", ["eve", "fay"]);
      await until(() => calls.length === 2);
      assert.match(await metrics(), /^roomwright_hooks_pending\{hook="onTurn"\} 1$/m);
      now.onTurn = ({ player }) => calls.push(`${player} ok`);
      await http("eve").move(id, { add: 1 });
      await until(async () => (await server.service.hooks.pending()).onTurn === 0);
      assert.equal(calls.at(-1), "fay ok");
    });
  });

  describe("onMatchEnd", () => {
    const drained = () =>
      until(async () => (await server.service.store.outbox.size("onMatchEnd")) === 0);
    async function finish(settings = {}) {
      const id = await open("decks", ["gus", "hal"], settings);
      assert.equal((await http("gus").move(id, {})).status, 200);
      return id;
    }

    it("is called with the result until it has succeeded, and shows in the metrics", async () => {
      await drained();
      const ends: any[] = [];
      now.onMatchEnd = (end) => (ends.push(end) < 2 ? assert.fail("down") : undefined);
      const id = await open("race", ["gus", "hal"], { private: false, start: true });
      for (const player of ["gus", "hal"]) await http(player).move(id, { add: 1 });
      await http("hal").call("POST", `/matches/${id}/resign`);
      await until(() => ends.length > 0);
      await drained();
      const { game, seats, outcome } = await http("gus").call("GET", `/matches/${id}`);
      assert.ok(seats[0].ratingChange > 0);
      assert.deepEqual(ends, Array(2).fill({ id, game, seats, outcome, rated: true }));
      assert.match(await metrics(), /calls_total\{hook="onMatchEnd",result="failed"\} 1$/m);
    });

    it("is not called for a seed that a client chose, but is for the application's own", async () => {
      await drained();
      const ends: any[] = [];
      now.onMatchEnd = ({ id, rated }) => ends.push([id, rated]);
      const { id } = await http("gus").create("decks", { seed: "mine" });
      await http("hal").join(id);
      await http("gus").turn(id, 25);
      await http("gus").move(id, {});
      assert.equal((await server.service.store.summary(id))!.phase, "over");
      const daily = await finish({ seed: "daily" });
      await drained();
      assert.deepEqual(ends, [[daily, false]]);
    });

    it("holds up no other end while it hangs, and counts a success that comes late", async () => {
      let release!: () => void;
      const gate = new Promise<void>((resolve) => (release = resolve));
      const heard: string[] = [];
      now.onMatchEnd = ({ id }) => {
        if (heard.push(id) === 1) return gate;
        return id === heard[0] ? never() : undefined;
      };
      const slow = await finish();
      await until(() => heard.length > 0);
      const stopped = await open("race", ["ivy"]);
      await roomOf(stopped).halt("stopped");
      await until(() => heard.includes(stopped));
      await until(() => server.logs.some((line) => line.includes(slow) && /no answer/.test(line)));
      assert.match(await metrics(), /^roomwright_hooks_pending\{hook="onMatchEnd"\} 1$/m);
      release();
      await drained();
    });
  });

  describe("open", () => {
    it("starts a match with a short clock once its players have come, or when told to", async () => {
      const options = { ms: 30_000 };
      const id = await open("race", ["jon", "kim"], { options });
      const { unfinished } = await http("kim").call("GET", "/me");
      assert.deepEqual([unfinished[0].id, unfinished[0].private], [id, true]);
      assert.equal((await http("jon").turn(id)).phase, "lobby");
      assert.equal((await http("kim").turn(id)).phase, "playing");
      const started = await open("race", ["jon", "kim"], { options, start: true });
      assert.equal(roomOf(started).state.phase, "playing");
    });

    it("makes a private match where `private` is given as undefined", async () => {
      const id = await open("race", ["lea", "max"], { private: undefined });
      assert.equal((await http("lea").call("GET", `/matches/${id}`)).private, true);
    });

    it("says what is wrong", async () => {
      for (const [opening, cause] of [
        [() => open("chess", ["a"]), /no game "chess"\. Choose from: race/],
        [() => open("race", ["a", "b", "c"]), /race has 2 seats, not 3/],
        [() => open("race", ["a"], { start: true }), /race has 2 seats, not 1/],
        [() => open("race", ["a", "a"]), /only one seat/],
        [() => open("race", ["a b"]), /id is a string of 1 to 128/],
        [() => open("race", ["a"], { options: { goal: 0 } }), /goal/],
        [() => open("race", ["a"], { privat: true }), /privat/],
      ] as const) {
        await assert.rejects(opening, { name: "Refusal", message: cause });
      }
    });
  });
});
