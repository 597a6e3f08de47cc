import assert from "node:assert/strict";
import { mock } from "node:test";
import { connect as overSockets, newGuest } from "../../../client/index.ts";
import { connect } from "../../../client/local/index.ts";
import { MAX_UNFINISHED } from "../../../client/local/store.ts";
import * as builtIn from "../../../games/index.ts";
import { STEPS_PER_SNAPSHOT } from "../../../match/match.ts";
import { defineGame, flowRules, tickRules, turnRules, z } from "../../../rooms/index.ts";
import { auction } from "../../rules/flow/games.ts";
import { jumble, race } from "../../support/games.ts";
import { useServer } from "../../support/rooms.ts";
import { useLatestFeed } from "../../support/feed.ts";
import { until } from "../../support/until.ts";

const walk = defineGame({
  name: "walk",
  rules: tickRules({
    seats: 2,
    input: z.object({ dx: z.number().min(-1).max(1) }),
    setup: () => ({ at: [0, 0], ticks: 0 }),
    shared: (world) => world,
    step(world, inputs) {
      world.ticks++;
      for (const seat of [0, 1]) for (const { dx } of inputs[seat] ?? []) world.at[seat] += dx;
    },
    predict: ({ shared }, seat, { dx }) => void (shared.at[seat] += dx),
  }),
  bot: { move: () => ({ dx: -1 }) },
  smooth: ["shared.at.*"],
});

const pen = defineGame({
  name: "pen",
  rules: tickRules({
    arena: true,
    ticksPerSecond: 100,
    seats: () => ({ min: 1, max: 3 }),
    input: z.object({ dx: z.number() }),
    move: z.literal("shout"),
    setup: () => ({ ms: 0, shouts: 0 }),
    shared: (world) => world,
    join() {},
    leave() {},
    play: (world) => void world.shouts++,
    step: (world) => void (world.ms += 10),
  }),
  bot: { move: () => ({ dx: 0 }) },
  bots: 3,
});

const deal = defineGame({
  name: "deal",
  rules: flowRules({
    seats: 2,
    setup: () => ({ cards: 0 }),
    shared: (world) => world,
    *round(world, match) {
      for (const label of ["one", "two"]) {
        world.cards++;
        match.show(label);
      }
      yield* match.ask(0, "again", { choices: () => [true] });
    },
  }),
});

/** Each call of `page` is the same browser after a reload, or in another tab. */
function browser() {
  const items = new Map<string, string>();
  const page = () => ({
    getItem: (key: string) => items.get(key) ?? null,
    setItem: (key: string, text: string) => void items.set(key, text),
    removeItem: (key: string) => void items.delete(key),
  });
  return { items, page };
}

describe("local play", () => {
  const feed = useLatestFeed();
  const open: any[] = [];
  const kept = async (joining: Promise<any>) => open[open.push(await joining) - 1];
  afterEach(() => {
    for (const match of open.splice(0)) match.leave();
    mock.restoreAll();
  });

  async function againstBot(game: any, storage = browser().page(), settings = {}) {
    const match = await kept(connect({ storage }).quickMatch(game, { table: "mine", ...settings }));
    while (match.seats.length < Math.max(2, match.minSeats)) await match.hosting.addBot("easy");
    if (match.phase === "lobby") await match.hosting.start();
    assert.equal(match.phase, "playing");
    return match;
  }

  async function seated(game: any, count: number, settings = {}, storage = browser().page()) {
    const seats = [await kept(connect({ storage, name: "0" }).create(game, settings))];
    while (seats.length < count)
      seats.push(await kept(connect({ storage, name: `${seats.length}` }).join(game, seats[0].id)));
    await until(() => seats[0].phase === "playing");
    return seats;
  }

  it("plays a bot to the end, with refusals, events and a rematch, and keeps nothing after", async () => {
    const { items, page } = browser();
    const storage = page();
    const match = await againstBot(race, storage, { options: { goal: 6 } });
    const events: unknown[] = [];
    match.onEvent((event) => events.push(event));
    assert.equal(await match.move({ add: 4 }), "Add 1, 2 or 3.");
    assert.match(await match.move({ add: new Map() }), /not plain data/);
    assert.equal(await match.move({ add: 3 }), undefined);
    await until(() => match.canMove);
    assert.deepEqual([match.view.shared.total, events], [4, [{ type: "added" }]]);
    await match.move({ add: 2 });
    assert.deepEqual([match.outcome.winners, match.rated, items.size], [[0], false, 0]);
    assert.equal(match.codeOf(await match.move({ add: 1 })), "matchOver");

    await match.rematch();
    const next = await kept(connect({ storage }).quickMatch(race, { table: "mine" }));
    assert.equal(next.id, match.rematchId);
    await until(() => next.canMove);
    assert.deepEqual([next.seat, next.options.goal, next.view.shared.total], [1, 6, 1]);
  });

  it("gives each person of a flow their own question, and all the log and the chat", async () => {
    const seats = await seated(auction, 3);
    await seats[1].move({ answer: 3 });
    assert.deepEqual(
      seats.map(({ question }) => question !== undefined),
      [true, false, true],
    );
    await Promise.all([seats[0].move({ answer: 1 }), seats[2].move({ answer: 2 })]);
    assert.deepEqual(seats[1].view.log, [{ number: 1, text: "1 bids most" }]);
    await seats[2].say("well bid");
    assert.deepEqual([seats[0].chat[0].name, seats[0].chat[0].text], ["2", "well bid"]);
  });

  it("takes a match up after a reload, beyond a snapshot too, and ends the tab that had it", async () => {
    const { items, page } = browser();
    const before = await kept(connect({ storage: page() }).quickMatch(jumble, { table: "mine" }));
    await before.hosting.start();
    for (let batch = 0; batch < 7; batch++)
      await Promise.all(Array.from({ length: 50 }, () => before.move({ changes: 1 })));
    await before.say("hello");
    assert.ok(JSON.parse(items.get(`roomwright.local.jumble.${before.id}`)!).entries.length < 100);

    const again = connect({ storage: page() });
    assert.deepEqual(again.unfinished(jumble), [{ id: before.id, people: ["Player"] }]);
    const after = await kept(again.quickMatch(jumble, { table: "MINE" }));
    assert.deepEqual([after.id, after.view, after.chat], [before.id, before.view, before.chat]);
    assert.ok(await before.move({ changes: 20 }));
    assert.equal(before.link, "replaced");
    assert.equal(await after.move({ changes: 1 }), undefined);
    assert.equal(after.view.shared.stirs, 1_000_000 - 351);

    again.forget(jumble, after.id);
    assert.deepEqual([after.link, items.size], ["finished", 0]);
  });

  it("ends the tab whose match another has taken up and finished", async () => {
    const { items, page } = browser();
    const before = await againstBot(race, page(), { options: { goal: 3 } });
    const after = await kept(connect({ storage: page() }).join(race, before.id));
    await after.move({ add: 3 });
    assert.ok(await before.move({ add: 1 }));
    assert.deepEqual([after.phase, before.link, items.size], ["over", "replaced", 0]);
  });

  it("plays on in a match that later ones have pushed off the list", async () => {
    const storage = browser().page();
    const oldest = await againstBot(race, storage);
    for (let count = 0; count < MAX_UNFINISHED; count++)
      await kept(connect({ storage }).create(race));
    assert.equal(await oldest.move({ add: 1 }), undefined);
  });

  it("brings together two who ask for a quick match at once", async () => {
    const storage = browser().page();
    const asking = ["Ann", "Bob"].map((name) => kept(connect({ storage, name }).quickMatch(race)));
    const [ann, bob] = await Promise.all(asking);
    assert.deepEqual([bob.id, bob.seat], [ann.id, 1]);
  });

  it("stores a move that is followed at once by leaving, unless the match is forgotten", async () => {
    for (const forgets of [false, true]) {
      const { items, page } = browser();
      const storage = page();
      const [match, other] = await seated(race, 2, {}, storage);
      other.leave();
      const answer = match.move({ add: 2 });
      match.leave();
      if (forgets) connect({ storage }).forget(race, match.id);
      assert.equal((await answer) !== undefined, forgets);
      if (forgets) return assert.equal(items.size, 0);
      const again = await kept(connect({ storage: page(), name: "0" }).join(race, match.id));
      assert.equal(again.view.shared.total, 2);
    }
  });

  it("steps a real-time game with its bot, counts each input once, and resumes it", async () => {
    const { page } = browser();
    const match = await againstBot(walk, page());
    assert.deepEqual(Object.keys(match.inputs), ["confirmed", "roundTripMs"]);
    match.steer({ dx: 5 });
    await until(() => match.frame() && match.inputs.confirmed >= 5);
    match.steer(undefined);
    await until(() => match.inputs.confirmed === feed().sent);
    const { at, ticks } = match.view.shared;
    assert.deepEqual(at, [feed().sent, -ticks]);
    match.leave();
    const after = await kept(connect({ storage: page() }).join(walk, match.id));
    assert.deepEqual([after.view.shared, after.heldFor], [{ at, ticks }, "recovery"]);
  });

  it("runs an arena at its own rate, takes commands, and gives a new life after a reload", async () => {
    const { page } = browser();
    const first = await kept(connect({ storage: page() }).quickMatch(pen));
    await until(() => first.view?.shared.ms > 0 && first.seats.length === 3);
    assert.deepEqual([feed().tickMs, first.phase], [10, "playing"]);
    assert.equal(await first.move("shout"), undefined);
    assert.equal(first.view.shared.shouts, 1);
    await first.resign();
    await until(() => first.seats[first.seat].out);
    assert.equal(first.seats.filter(({ bot, out }) => bot && !out).length, 2);
    first.leave();

    const again = connect({ storage: page() });
    assert.deepEqual(again.unfinished(pen), [{ id: first.id, people: ["Player"] }]);
    const next = await kept(again.quickMatch(pen));
    assert.deepEqual([next.id, next.view.shared.shouts, next.canMove], [first.id, 1, true]);
  });

  it("plays the steps of the first deal", async () => {
    const match = await kept(connect({ storage: false }).create(deal));
    const labels: string[] = [];
    match.onStep(({ label }) => void labels.push(label));
    await match.hosting.addBot("easy");
    await until(() => match.phase === "playing" && match.caughtUp);
    assert.deepEqual(labels.slice(0, 2), ["one", "two"]);
  });

  it("takes any number of moves while it is paused", async () => {
    const storage = browser().page();
    const match = await againstBot(deal, storage);
    const resume = connect({ storage }).pause();
    for (let count = 0; count < 9; count++)
      assert.equal(await match.move({ answer: true }), undefined);
    resume();
  });

  it("keeps the matches that it has saved when the storage is full", async () => {
    const { page } = browser();
    const saved = await againstBot(deal, page());
    saved.leave();
    mock.method(console, "warn", () => {});
    const storage = { ...page(), setItem: () => assert.fail("full") };
    await kept(connect({ storage }).create(deal));
    assert.deepEqual(
      connect({ storage: page() })
        .unfinished(deal)
        .map(({ id }) => id),
      [saved.id],
    );
  });

  it("lets a deadline pass, but not while it is paused or closed", async () => {
    const storage = browser().page();
    const slow = await againstBot(race, storage, { options: { ms: 600_000 } });
    const resume = connect({ storage }).pause();
    const msLeft = slow.msLeft();
    const [hasty] = await seated(race, 2, { options: { ms: 30 } });
    await until(() => hasty.view.shared.total >= 2);
    assert.equal(slow.msLeft(), msLeft);
    resume();
    await until(() => slow.msLeft() < msLeft);

    slow.leave();
    const now = performance.now.bind(performance);
    mock.method(performance, "now", () => now() + 3_600_000);
    const back = await kept(connect({ storage }).join(race, slow.id));
    assert.ok(back.canMove && back.msLeft() > 500_000);
  });

  it("says why it cannot begin, and begins anew where a saved match cannot go on", async () => {
    const { items, page } = browser();
    const local = connect({ storage: page() });
    await assert.rejects(local.create("race"), { code: 400, message: /needs its rules/ });
    await assert.rejects(local.create(race, { options: { goal: 0 } }), {
      code: 400,
      message: /goal/,
    });
    await assert.rejects(local.join(race, "nothing"), { code: 404 });
    await assert.rejects(local.create(race, { signal: AbortSignal.abort() }), {
      name: "AbortError",
    });
    assert.equal(items.size, 0);

    const first = await againstBot(race, page());
    await kept(connect({ storage: page(), name: "Friend" }).join(race, first.id));
    await assert.rejects(connect({ storage: page(), name: "Late" }).join(race, first.id), {
      code: 409,
    });
    const second = await againstBot(race, page());
    items.set(`roomwright.local.race.${second.id}`, '{"record":');
    assert.notEqual((await againstBot(race, page())).id, second.id);
  });

  it("goes on under another build only if that plays the whole match to the same world", async () => {
    const { page } = browser();
    const counter = (build: string, worth: number) => ({
      build,
      ...defineGame({
        name: "counter",
        rules: turnRules({
          seats: 1,
          move: z.int(),
          setup: () => ({ sum: 0 }),
          shared: (world) => world,
          play: (world, _seat, move) => void (world.sum += worth * move),
          next: () => ({ wait: [0] }),
        }),
      }),
    });
    async function played(entering, moves: number) {
      const match = await entering;
      await until(() => match.canMove);
      for (let move = 0; move < moves; move++) assert.equal(await match.move(1), undefined);
      match.leave();
      return match;
    }
    const join = (game, id: string) => connect({ storage: page() }).join(game, id);
    const changed = { code: 404, message: /game has changed/ };
    const warn = mock.method(console, "warn", () => {});
    try {
      const { id } = await played(connect({ storage: page() }).create(counter("a", 1)), 3);
      assert.equal((await played(join(counter("b", 1), id), STEPS_PER_SNAPSHOT)).build, "b");
      const { view } = await played(join(counter("b", 1), id), 1);
      assert.equal(view.shared.sum, STEPS_PER_SNAPSHOT + 4);
      await assert.rejects(join(counter("c", 1), id), changed);

      const short = await played(connect({ storage: page() }).create(counter("a", 1)), 3);
      await assert.rejects(join(counter("b", 2), short.id), changed);
      assert.deepEqual(connect({ storage: page() }).unfinished("counter"), []);
      assert.equal(warn.mock.callCount(), 2);
    } finally {
      warn.mock.restore();
    }
  });

  it("keeps only the latest matches, and plays on when the storage is full", async () => {
    const { items, page } = browser();
    const storage = page();
    for (let count = 0; count <= MAX_UNFINISHED; count++)
      (await connect({ storage }).create(race)).leave();
    assert.equal(items.size, MAX_UNFINISHED + 1);

    const match = await againstBot(race, storage);
    const warn = mock.method(console, "warn", () => {});
    storage.setItem = () => assert.fail("full");
    assert.equal(await match.move({ add: 3 }), undefined);
    await until(() => match.view.shared.total === 4);
    assert.match(warn.mock.calls[0].arguments[0], /cannot be saved/);
    await assert.rejects(connect({ storage: page() }).join(race, match.id), { code: 404 });
  });

  it("aborts a match whose code throws, or whose view could not travel, and says why", async () => {
    const logged = mock.method(console, "error", () => {});
    const match = await againstBot(race, undefined, { options: { fault: "play" } });
    await match.move({ add: 2 });
    assert.equal(match.outcome.reason, "aborted");
    const shared = ({ total }) => ({ total, seen: total ? new Set() : [] });
    const odd = await againstBot(defineGame({ name: "odd", rules: { ...race.rules, shared } }));
    await odd.move({ add: 2 });
    await until(() => odd.outcome?.reason === "aborted");
    const [thrown, misfit] = logged.mock.calls.map((call) => call.arguments[1].err.message);
    assert.equal(thrown, "planted in play");
    assert.match(misfit, /shared\.seen/);
  });

  describe("beside a server", () => {
    const games = Object.values(builtIn);
    const server = useServer({ games });

    for (const game of games) {
      it(`shows ${game.name} as a socket does, for the same seed`, async () => {
        const { token } = await newGuest(server.url, "Player");
        const connections = [overSockets({ url: server.url, token }), connect({ storage: false })];
        const [remote, local] = await Promise.all(
          connections.map(async (connection) => {
            const match = await kept(connection.create(game, { seed: "same" }));
            const first = new Promise((resolve) =>
              match.onChange(
                () => match.view && resolve([match.view, match.awaited, match.moves()]),
              ),
            );
            await match.hosting.addBot("easy");
            if (match.maxSeats > 2) await match.hosting.start();
            return first;
          }),
        );
        // A declared schema may round a number to 32 bits.
        const rounded = (data) =>
          JSON.parse(JSON.stringify(data), (_key, value) =>
            typeof value === "number" ? Math.fround(value) : value,
          );
        assert.deepEqual(rounded(local), rounded(remote));
      });
    }
  });
});
