import assert from "node:assert/strict";
import { mock } from "node:test";
import { createGuard } from "../../server/guard/guard.ts";
import { Scheduler } from "../../rooms/scheduler.ts";
import { systemTime } from "../../rooms/system-time.ts";
import { defineGame, tickRules, turnRules, z } from "../../rooms/index.ts";
import { CLOSE_CODES } from "../../schema/protocol.ts";
import { httpGuest } from "../support/http.ts";
import { moveAs, roomOf, take, useServer } from "../support/rooms.ts";
import { sdkGuest } from "../support/sdk.ts";
import { until } from "../support/until.ts";
import { workLog } from "../support/work-log.ts";

const COUNT = 6;

describe("costly work that one guest asks for at once", () => {
  const log = workLog();
  /** The one function of the games that takes long in a test. */
  let costly = "";
  const spend = (name: string) => void (name === costly && log.work(name, 50));
  const slow = defineGame({
    name: "slow",
    rules: turnRules({
      seats: 2,
      move: z.object({}),
      setup: () => ({ moves: 0 }),
      shared: (world) => (spend("shared"), world),
      moves: () => (spend("moves"), [{}]),
      unlisted: () => true,
      play: (world) => void (spend("play"), world.moves++),
      next: () => ({ wait: [0] }),
    }),
    bot: { move: () => undefined },
    prepare: (options) => (spend("prepare"), options),
    *warmUp() {
      for (let step = 0; step < COUNT; step++) yield spend("warmUp");
      if (costly === "failing") throw new Error("no cache today");
      return "the cache";
    },
  });
  const ticking = defineGame({
    name: "ticking",
    rules: tickRules({
      seats: 1,
      input: z.object({ push: z.boolean() }),
      setup: () => ({}),
      step: () => spend("step"),
      shared: (world) => world,
    }),
  });
  const server = useServer({ games: [slow, ticking], limits: { messagesPerSecond: 1 } });
  before(() => {
    const scheduler = new Scheduler(log);
    Object.assign(server.service.roomServices, { scheduler, guard: createGuard(scheduler) });
  });

  afterEach(() => mock.restoreAll());

  const times = <Result>(work: (n: number) => Promise<Result>) =>
    Promise.all(Array.from({ length: COUNT }, (_, n) => work(n)));

  async function expectSpread(name: string, ask: () => Promise<unknown>) {
    costly = name;
    log.clear();
    await ask().finally(() => (costly = ""));
    assert.ok(log.names().length >= COUNT, `${name} was called ${log.names().length} times`);
    assert.deepEqual(log.turns(), log.names(), "a turn of the event loop had several calls");
  }

  /** Takes the match's moves, at the moment that each is read. */
  function onMove(id: string, hear: (body) => unknown) {
    const { driver } = roomOf(id);
    const send = driver.send.bind(driver);
    driver.send = (event) =>
      event.type === "ask" ? (hear(event.body), event.asker!({})) : send(event);
  }

  async function duels() {
    const [ann, bob] = [await httpGuest(server.url), await httpGuest(server.url)];
    const ids = await times(async () => (await ann.create("slow")).id as string);
    await times((n) => bob.join(ids[n]));
    const moveInAll = () => times((n) => moveAs(roomOf(ids[n]).driver, ann.id, { move: {} }));
    return { ann, bob, ids, moveInAll };
  }

  it("is spread over the event loop's turns: creations", async () => {
    const [page, program] = [await sdkGuest(server.url), await httpGuest(server.url)];
    // So that they all go on together, as after an answer of a database.
    const { roomServices } = server.service;
    const { allowNewMatch } = roomServices;
    for (const create of [() => page.create("slow"), () => program.create("slow")]) {
      const waiting: (() => void)[] = [];
      roomServices.allowNewMatch = () =>
        new Promise((go) => waiting.push(go) === COUNT && waiting.forEach((each) => each()));
      await expectSpread("prepare", () => times(create));
    }
    roomServices.allowNewMatch = allowNewMatch;
  });

  it("the steps of a warm-up again, when somebody comes to a lobby that had let go of it", async () => {
    const guest = await sdkGuest(server.url);
    const first = await guest.create("slow");
    const room = roomOf(first.roomId);
    await first.leave();
    await until(() => room.venue.warmth!.held === undefined);
    await expectSpread("warmUp", () => guest.joinById(first.roomId));
    assert.equal(room.venue.warmth!.held, "the cache");
  });

  it("the steps of a warm-up, whose result the room holds and whose failure stops nothing", async () => {
    const [page, program] = [await sdkGuest(server.url), await httpGuest(server.url)];
    await expectSpread("warmUp", () => program.create("slow"));
    await expectSpread("warmUp", async () => {
      assert.equal(roomOf((await page.create("slow")).roomId).venue.warmth!.held, "the cache");
    });
    costly = "failing";
    assert.equal((await page.create("slow")).state.phase, "lobby");
  });

  it("a burst of messages, which keep their order", async () => {
    const room = await (await sdkGuest(server.url)).create("slow");
    onMove(room.roomId, (n) => log.work(String(n), 0));
    const numbers = Array.from({ length: 40 }, (_, n) => String(n));
    for (const n of numbers) room.send("move", n);
    await until(() => log.names().length === numbers.length);
    assert.deepEqual(log.names(), numbers);
    assert.deepEqual(log.turns().slice(-30), numbers.slice(-30));
  });

  it("a player's messages within their rate, once the thread is busy", async () => {
    const room = await (await sdkGuest(server.url)).create("slow");
    // As if each long turn had earned it all that it has sent, but the last two.
    roomOf(room.roomId).driver.match.visitors[0].messages.owesMoreThan = (count) => count < 2;
    onMove(room.roomId, () => log.work("toil", 50));
    for (let n = 0; n < 40; n++) room.send("move");
    await until(() => log.names().length === 40);
    assert.ok(log.turns().length >= 10, log.turns().join());
  });

  it("the messages of many watchers, which keep their order", async () => {
    const { roomId } = await (await sdkGuest(server.url)).create("slow");
    const watchers = await times(async () =>
      (await sdkGuest(server.url)).joinById(roomId, { spectate: true }),
    );
    const heard = watchers.map((): number[] => []);
    onMove(roomId, ([from, n]) => (spend("tally"), heard[from].push(n)));
    await expectSpread("tally", async () => {
      watchers.forEach((room, from) => [0, 1, 2].forEach((n) => room.send("move", [from, n])));
      await until(() => log.names().length === 3 * COUNT);
    });
    for (const numbers of heard) assert.deepEqual(numbers, [0, 1, 2]);
  });

  it("but no more than a burst of a watcher's messages may wait", async () => {
    const { roomId } = await (await sdkGuest(server.url)).create("slow");
    const watcher = await (await sdkGuest(server.url)).joinById(roomId, { spectate: true });
    const closed = new Promise((resolve) => watcher.onLeave(resolve));
    roomOf(roomId).driver.match.visitors[1].unread =
      server.service.roomServices.limits.messageBurst;
    watcher.send("hello");
    assert.equal(await closed, CLOSE_CODES.flooding);
  });

  it("the chat of many people", async () => {
    const { roomId } = await (await sdkGuest(server.url)).create("slow");
    const watchers = await times(async () =>
      (await sdkGuest(server.url)).joinById(roomId, { spectate: true }),
    );
    const { venue } = roomOf(roomId);
    const say = venue.say.bind(venue);
    venue.say = (line, to) => (spend("say"), say(line, to));
    await expectSpread("say", () => times((n) => watchers[n].request("chat", { text: "hi" })));
  });

  it("moves in many matches, and their views", async () => {
    const { moveInAll } = await duels();
    await expectSpread("play", moveInAll);
    costly = "shared";
    log.clear();
    await moveInAll().finally(() => (costly = ""));
    assert.equal(log.turns().length, COUNT, "each match has a turn of its own");
  });

  it("long polls that one patch releases, which share one list of moves", async () => {
    const [ann, bob] = [await httpGuest(server.url), await httpGuest(server.url)];
    const { id } = await ann.create("slow");
    const polls = times(() => ann.turn(id, 30));
    await until(() => roomOf(id).driver.match.visitors[0].http!.polls === COUNT);
    costly = "moves";
    await take(roomOf(id).driver, { type: "join", player: bob.id, name: "Bob" });
    assert.ok((await polls).every(({ canMove }) => canMove));
    costly = "";
    assert.deepEqual(log.names(), ["moves"]);
  });

  it("the reading and the writing of their answers", async () => {
    for (const name of ["read", "write"]) {
      const [ann, bob] = [await httpGuest(server.url), await httpGuest(server.url)];
      const { id } = await ann.create("slow");
      const polls = times(() => ann.turn(id, 30));
      await until(() => roomOf(id).driver.match.visitors[0].http!.polls === COUNT);
      const { driver, shown } = roomOf(id).venue;
      shown.viewAsSent = () => (spend("read"), { shared: { toJSON: () => (spend("write"), {}) } });
      await expectSpread(name, async () => {
        await take(driver, { type: "join", player: bob.id, name: "Bob" });
        await polls;
      });
    }
  });

  it("the journal of a match that wakes, or that is played on from", async () => {
    const { ann, ids } = await duels();
    const { roomServices } = server.service;
    await times(() => ann.move(ids[0], {}));
    const { limits } = roomServices;
    const before = { ...limits };
    Object.assign(limits, { sleepMs: 1, httpAwayMs: 1 });
    roomOf(ids[0]).driver.send({ type: "refresh" });
    await until(() => !roomOf(ids[0]));
    Object.assign(limits, before);
    await expectSpread("play", () => ann.turn(ids[0]));

    await ann.move(ids[0], {});
    await ann.call("POST", `/matches/${ids[0]}/resign`);
    const body = { step: COUNT, seat: 0 };
    await expectSpread("play", () => ann.call("POST", `/matches/${ids[0]}/play-on`, body));
  });

  it("a long queue of moves, as several batches in their order", async () => {
    const { ann, ids } = await duels();
    const { driver } = roomOf(ids[0]);
    const { journal } = server.service.roomServices;
    const append = journal.append.bind(journal);
    mock.method(journal, "append", (write) => {
      if (write.id === ids[0]) log.work(write.entries.map(({ id }) => id).join(""), 0);
      return append(write);
    });
    const began = systemTime.now();
    // Each move seems to take 10 ms.
    mock.method(systemTime, "now", () => began + 10 * driver.match.machine.state.turns);
    await Promise.all([..."abcde"].map((id) => moveAs(driver, ann.id, { move: {}, id })));
    assert.deepEqual(log.names(), ["ab", "cd", "e"]);
  });

  it("the ticks of many matches, which do not catch up", async () => {
    const guest = await sdkGuest(server.url);
    const rooms = await times(() => guest.create("ticking"));
    const [now, before] = [systemTime.now.bind(systemTime), log.now()];
    mock.method(systemTime, "now", () => now() + log.now() - before);
    // A match learns from its first costly tick.
    costly = "step";
    const turnsOf = ({ roomId }) => roomOf(roomId).driver.match.machine.state.turns;
    const known = rooms.map((room) => turnsOf(room) + 1);
    await until(() => rooms.every((room, n) => turnsOf(room) > known[n]));
    await expectSpread("step", () => until(() => log.names().length >= 3 * COUNT));
    await times((n) => rooms[n].request("resign"));
  });
});
